"""What happened: actions, the changes that they made, and taking those back."""
