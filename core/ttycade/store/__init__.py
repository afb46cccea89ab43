"""What is kept on disk. Replays and results are the truth; the database's games are an index."""
