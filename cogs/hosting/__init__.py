"""What running on Discord takes, beyond the commands themselves."""
