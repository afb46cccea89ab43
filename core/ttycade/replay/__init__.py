"""Replays: a header and a log of timed inputs. docs/replay-format.md has the format."""
