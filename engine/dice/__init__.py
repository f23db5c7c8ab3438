"""The dice language, its exact odds, the record of a roll, and whether the dice have been fair."""
