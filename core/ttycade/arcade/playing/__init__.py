"""Starting a game, playing it and seeing its results, alone or in any room."""
