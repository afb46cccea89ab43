"""One game on one screen. It knows nothing of the database, accounts or the lobby."""
