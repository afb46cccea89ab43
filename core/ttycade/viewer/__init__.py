"""A replay on a screen: the viewer, and the picture that it shows and that is exported."""
