"""Looking back: the log, undo and luck."""
