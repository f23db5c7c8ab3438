"""One migration for each released format."""
