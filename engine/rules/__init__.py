"""What a game is: the parts that it provides, and the values that they trade in."""
