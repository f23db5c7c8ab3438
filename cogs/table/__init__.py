"""Setting up a table, and moving or erasing one."""
