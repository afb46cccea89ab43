"""Music and sound effects, synthesised here and played by the system's own player."""
