"""The database's versions. Each step runs once, in order; a released step is never edited."""

# What the replays cannot give back, and so is worth rescuing from a damaged database.
IRREPLACEABLE = {
    **dict.fromkeys(("players", "keys", "notes", "settings", "slots", "attempts"), "1"),
    "games": "kept",
}

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE players (
        account TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL,
        password TEXT, banned INTEGER NOT NULL DEFAULT 0, unix_user TEXT UNIQUE
    ) WITHOUT ROWID;
    CREATE TABLE keys (
        account TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (account, key)
    ) WITHOUT ROWID;
    CREATE TABLE notes (
        account TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (account, name)
    ) WITHOUT ROWID;
    CREATE TABLE slots (
        account TEXT NOT NULL, game TEXT NOT NULL, name TEXT NOT NULL, replay TEXT NOT NULL,
        inputs INTEGER NOT NULL, ms INTEGER NOT NULL, score INTEGER NOT NULL,
        moves INTEGER NOT NULL, saved REAL NOT NULL, PRIMARY KEY (account, game, name)
    ) WITHOUT ROWID;
    CREATE INDEX slots_by_replay ON slots (replay);
    CREATE TABLE attempts (
        account TEXT NOT NULL, game TEXT NOT NULL, day TEXT NOT NULL, replay TEXT NOT NULL,
        PRIMARY KEY (account, game, day)
    ) WITHOUT ROWID;
    CREATE TABLE games (
        replay TEXT NOT NULL, account TEXT NOT NULL, name TEXT NOT NULL, game TEXT NOT NULL,
        mode TEXT NOT NULL, difficulty TEXT NOT NULL, daily TEXT NOT NULL,
        players INTEGER NOT NULL, status TEXT NOT NULL, unranked TEXT, score INTEGER NOT NULL,
        level INTEGER, ms INTEGER NOT NULL, played REAL NOT NULL, bytes INTEGER NOT NULL,
        kept INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (replay, account)
    ) WITHOUT ROWID;
    CREATE INDEX games_by_date ON games (account, played, game, kept, status, bytes);
    CREATE INDEX games_by_score ON games (account, score, game, kept, status);
    CREATE INDEX games_by_length ON games (account, ms, game, kept, status);
    CREATE INDEX games_unfinished ON games (account, played, game, status)
        WHERE status = 'unfinished';
    CREATE INDEX games_spare ON games (account, played) WHERE NOT kept AND (
        account = '' OR status = 'abandoned' OR status = 'finished' AND unranked IS NOT NULL
    );
    CREATE TABLE scores (
        replay TEXT NOT NULL, board TEXT NOT NULL, account TEXT NOT NULL,
        merit INTEGER NOT NULL, played REAL NOT NULL, PRIMARY KEY (replay, board)
    ) WITHOUT ROWID;
    CREATE INDEX scores_by_board ON scores (board, merit DESC, played, replay, account);
    CREATE INDEX scores_by_date ON scores (board, account, played, merit);
    CREATE INDEX scores_by_player ON scores (board, account, merit DESC, played)
    """,
    """
    CREATE TABLE settings (
        account TEXT NOT NULL, path TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (account, path)
    ) WITHOUT ROWID
    """,
)
