"""How to use the bot, and the games' rules."""
