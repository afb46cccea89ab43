"""The end of `ttycade join` that runs on the player's machine."""
