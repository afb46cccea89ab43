"""What leads from one scene to the next, and all the waiting in between."""
