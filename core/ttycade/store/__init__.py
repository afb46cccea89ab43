"""What is kept on disk. Replay files are the truth; the games in the database are an index."""
