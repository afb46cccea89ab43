"""Bytes to keys, and canvases to bytes. The only user of blessed."""
