"""`ttycade join`: a host's arcade, with its timed games run and drawn on the player's machine."""
