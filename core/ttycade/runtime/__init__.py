"""The trio tasks: the reader and painter of a session, the ticker of a match, and workers."""
