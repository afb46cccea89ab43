"""Drawing, with no terminal in sight."""
