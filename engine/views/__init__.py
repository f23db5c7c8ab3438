"""What players may know of a table. Code that draws for players is handed only these."""
