"""The database's versions. Each step runs once, in order; a released step is never edited."""

# The tables that are filled from the data folder's files. Any other is rescued from a damaged
# database, and if it has the column `account`, loses the rows of a player who is removed.
INDEX_TABLES = (
    *("games", "scores", "best_scores", "headings", "details", "seats", "ratings", "faulty"),
    *("outdated", "without_result"),
    *("contests", "entrants", "attempt_scores", "seasons_due", "trophies"),
)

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
    ALTER TABLE players ADD silenced INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD alias TEXT;
    CREATE UNIQUE INDEX players_by_alias ON players (alias);
    INSERT OR IGNORE INTO players (account, name, kind)
        SELECT DISTINCT account, account, 'lost' FROM games WHERE account != '';
    ALTER TABLE keys ADD proved INTEGER NOT NULL DEFAULT 1;
    CREATE INDEX keys_by_key ON keys (key);
    CREATE TABLE settings (
        account TEXT NOT NULL, path TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (account, path)
    ) WITHOUT ROWID;
    CREATE TABLE bans (
        kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, value)
    ) WITHOUT ROWID;
    CREATE TABLE blocks (
        account TEXT NOT NULL, other TEXT NOT NULL, PRIMARY KEY (account, other)
    ) WITHOUT ROWID;
    CREATE TABLE notices (name TEXT PRIMARY KEY, text TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE headings (board TEXT PRIMARY KEY, heading TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE details (
        replay TEXT PRIMARY KEY, account TEXT NOT NULL, game TEXT NOT NULL,
        won_with TEXT, figures TEXT NOT NULL
    );
    CREATE INDEX details_won ON details (account, game, won_with) WHERE won_with IS NOT NULL;
    CREATE TABLE seats (
        replay TEXT NOT NULL, seat INTEGER NOT NULL, account TEXT NOT NULL, name TEXT NOT NULL,
        place INTEGER, game TEXT NOT NULL, played REAL NOT NULL, rated INTEGER NOT NULL,
        counted INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (replay, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_player ON seats (account, place, game);
    CREATE INDEX seats_rated ON seats (counted, game, played, replay) WHERE rated;
    CREATE TABLE ratings (
        game TEXT NOT NULL, account TEXT NOT NULL, mu REAL NOT NULL, sigma REAL NOT NULL,
        rating INTEGER NOT NULL, matches INTEGER NOT NULL, PRIMARY KEY (account, game)
    ) WITHOUT ROWID;
    CREATE INDEX ratings_by_game ON ratings (game, rating DESC);
    CREATE TABLE faulty (
        replay TEXT NOT NULL, account TEXT NOT NULL, bytes INTEGER NOT NULL,
        PRIMARY KEY (replay, account)
    ) WITHOUT ROWID;
    CREATE INDEX faulty_by_player ON faulty (account, bytes);
    CREATE TABLE best_scores (
        replay TEXT NOT NULL, board TEXT NOT NULL, account TEXT NOT NULL,
        merit INTEGER NOT NULL, played REAL NOT NULL, PRIMARY KEY (board, account)
    ) WITHOUT ROWID;
    CREATE INDEX best_scores_by_board ON best_scores (board, merit DESC, played, replay);
    INSERT OR IGNORE INTO best_scores SELECT * FROM scores ORDER BY merit DESC, played, replay;
    CREATE TRIGGER score_added AFTER INSERT ON scores BEGIN
        REPLACE INTO best_scores SELECT * FROM scores
            WHERE board = new.board AND account = new.account
            ORDER BY merit DESC, played, replay LIMIT 1;
    END;
    CREATE TRIGGER score_removed AFTER DELETE ON scores BEGIN
        DELETE FROM best_scores WHERE board = old.board AND account = old.account;
        INSERT INTO best_scores SELECT * FROM scores
            WHERE board = old.board AND account = old.account
            ORDER BY merit DESC, played, replay LIMIT 1;
    END;
    CREATE TABLE outdated (replay TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT INTO outdated SELECT DISTINCT replay FROM games
        WHERE players > 1 OR status = 'finished' AND account != '';
    UPDATE games SET status = 'abandoned'
        WHERE status = 'unfinished' AND players = 1 AND unranked = 'a bot played'
    """,
    """
    ALTER TABLE seats ADD unrated TEXT;
    ALTER TABLE seats ADD head_to_head INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE seats ADD same_key INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE seats ADD team INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE seats ADD mu REAL;
    ALTER TABLE seats ADD sigma REAL;
    ALTER TABLE seats ADD matches INTEGER;
    ALTER TABLE seats ADD change INTEGER;
    UPDATE seats SET rated = 0 WHERE rated AND replay IN (SELECT replay FROM games WHERE ms = 0);
    UPDATE seats SET unrated = 'it was not a rated match' WHERE NOT rated;
    UPDATE seats SET counted = 0, rated = account != '', same_key = (
        SELECT coalesce(sum(1 << other.seat), 0) FROM seats AS other
        WHERE other.replay = seats.replay AND EXISTS (
            SELECT 1 FROM keys AS own CROSS JOIN keys AS theirs USING (key)
            WHERE own.account = seats.account AND theirs.account = other.account
                AND own.proved AND theirs.proved
        )
    ) WHERE rated;
    CREATE INDEX seats_in_order ON seats (account, game, played, replay) WHERE rated;
    DELETE FROM ratings WHERE (account, game) NOT IN (SELECT account, game FROM seats WHERE rated);
    CREATE TABLE sponsors (
        account TEXT NOT NULL, key TEXT NOT NULL, sponsor TEXT NOT NULL, PRIMARY KEY (key, account)
    ) WITHOUT ROWID;
    CREATE TABLE name_shapes (
        account TEXT NOT NULL, shape TEXT NOT NULL, PRIMARY KEY (shape, account)
    ) WITHOUT ROWID;
    CREATE INDEX name_shapes_by_player ON name_shapes (account);
    INSERT INTO name_shapes SELECT account, '' FROM players;
    CREATE TRIGGER player_saved AFTER INSERT ON players BEGIN
        INSERT INTO name_shapes SELECT new.account, '' WHERE NOT EXISTS (
            SELECT 1 FROM name_shapes WHERE account = new.account AND shape = ''
        );
    END;
    CREATE TABLE without_result (replay TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT INTO without_result
        SELECT replay FROM scores UNION SELECT replay FROM seats WHERE place NOTNULL;
    CREATE TABLE news (
        id INTEGER NOT NULL, account TEXT NOT NULL, key TEXT NOT NULL, at REAL NOT NULL,
        kind TEXT NOT NULL, accounts TEXT NOT NULL, text TEXT NOT NULL,
        target_kind TEXT NOT NULL, target TEXT NOT NULL, PRIMARY KEY (account, id)
    ) WITHOUT ROWID;
    CREATE INDEX news_by_id ON news (id);
    CREATE INDEX news_by_key ON news (key);
    CREATE TABLE notice_board (
        id INTEGER PRIMARY KEY, account TEXT NOT NULL, at REAL NOT NULL, text TEXT NOT NULL
    );
    CREATE TABLE last_seen (account TEXT PRIMARY KEY, seen REAL NOT NULL) WITHOUT ROWID;
    INSERT INTO last_seen
        SELECT account, max(played) FROM games WHERE account != '' GROUP BY account;
    CREATE TABLE short_seeds (game TEXT PRIMARY KEY, day TEXT NOT NULL) WITHOUT ROWID;
    INSERT INTO short_seeds SELECT game, max(day) FROM attempts GROUP BY game;
    CREATE TABLE contests (
        id TEXT PRIMARY KEY, kind TEXT NOT NULL, cup TEXT NOT NULL, season TEXT NOT NULL,
        closes REAL NOT NULL, due INTEGER NOT NULL, fields TEXT NOT NULL
    );
    CREATE INDEX contests_due ON contests (closes) WHERE due;
    CREATE INDEX contests_by_kind ON contests (kind, closes);
    CREATE INDEX contests_by_cup ON contests (cup);
    CREATE INDEX contests_by_season ON contests (season, due);
    CREATE TABLE entrants (
        account TEXT NOT NULL, closes REAL NOT NULL, contest TEXT NOT NULL,
        PRIMARY KEY (account, closes, contest)
    ) WITHOUT ROWID;
    CREATE INDEX entrants_by_contest ON entrants (contest);
    CREATE TABLE contest_attempts (
        contest TEXT NOT NULL, account TEXT NOT NULL, replay TEXT NOT NULL, day TEXT,
        state TEXT NOT NULL, PRIMARY KEY (contest, account)
    ) WITHOUT ROWID;
    CREATE INDEX contest_attempts_by_replay ON contest_attempts (replay);
    CREATE INDEX contest_attempts_by_day ON contest_attempts (account, day);
    INSERT INTO contest_attempts
        SELECT 'daily-' || game || '-' || day, account, replay, day, CASE WHEN EXISTS (
            SELECT 1 FROM games
            WHERE replay = attempts.replay AND status = 'unfinished' AND unranked ISNULL
        ) THEN 'open' ELSE 'over' END FROM attempts;
    CREATE TABLE attempt_scores (
        replay TEXT NOT NULL, board TEXT NOT NULL, account TEXT NOT NULL,
        merit INTEGER NOT NULL, played REAL NOT NULL, PRIMARY KEY (replay, board)
    ) WITHOUT ROWID;
    CREATE INDEX attempt_scores_by_player ON attempt_scores (account, board, played, merit);
    INSERT INTO attempt_scores
        SELECT replay, replace(board, char(9) || day, char(9)), scores.account, merit, played
        FROM attempts JOIN scores USING (replay);
    DROP TABLE attempts;
    CREATE TABLE seasons_due (season TEXT PRIMARY KEY, closes REAL NOT NULL) WITHOUT ROWID;
    CREATE TABLE trophies (
        account TEXT NOT NULL, season TEXT NOT NULL, place INTEGER NOT NULL,
        PRIMARY KEY (account, season)
    ) WITHOUT ROWID
    """,
)
