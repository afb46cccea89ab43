"""A live game with no I/O and no clock of its own: commands go in, and events come out."""
