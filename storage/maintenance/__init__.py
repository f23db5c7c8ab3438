"""What a host does to a database: backing up, copying, expiring and upgrading."""
