"""A character: who it is, whose it is, and how one is made and found."""
