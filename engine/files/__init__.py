"""The character file and the table file."""
