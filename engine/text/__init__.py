"""Names, numbers and files as people type them, and small pieces of English."""
