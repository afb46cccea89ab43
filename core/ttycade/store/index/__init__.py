"""Judging replays, and keeping the tables of games, scores and ratings in step with them."""
