"""The trio tasks: a match and its ticker, a session with its reader and painter."""
