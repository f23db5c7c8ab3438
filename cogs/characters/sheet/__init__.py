"""The character sheet: pages of buttons and menus from which a player can do everything."""
