"""The menus that change a player's settings and the set-up of a game."""
