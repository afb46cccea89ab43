"""Music and sound effects, synthesised here and played by the system's own player."""

from ttycade.sound.jukebox import Jukebox

__all__ = ["Jukebox"]
