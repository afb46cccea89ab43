"""A replay on a screen: the viewer, the picture that it shows and exports, and the review."""
