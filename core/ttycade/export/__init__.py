"""Replays as files for other programs."""
