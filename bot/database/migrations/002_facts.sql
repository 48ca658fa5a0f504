-- A game's row holds facts, and the state that bot.board.states derives from them.
-- Moments (said_at, decided_at) are Discord ids. An authority is 1 for a poster, 2 a bowler, 3 a moderator.

ALTER TABLE bowlers ADD COLUMN linked_by INTEGER NOT NULL DEFAULT 0; -- an authority
UPDATE bowlers SET linked_by = 2 WHERE alias_of IS NOT NULL;

ALTER TABLE posts ADD COLUMN by_moderator INTEGER NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN undone_by INTEGER NOT NULL DEFAULT 0; -- the authority that undid an import
ALTER TABLE posts ADD COLUMN is_sealed INTEGER NOT NULL DEFAULT 0; -- someone in it was erased

ALTER TABLE games RENAME TO old_games;

CREATE TABLE games (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,   -- never reused: old buttons carry ids
    post_id    INTEGER NOT NULL REFERENCES posts,
    position   INTEGER NOT NULL,                    -- within the post
    named_id   INTEGER NOT NULL,                    -- the bowler as posted; unchecked, to spare an index
    bowler_id  INTEGER NOT NULL REFERENCES bowlers, -- the same, with aliases followed
    said_at    INTEGER NOT NULL,                    -- posted, edited in or restored
    -- The result. An edit that changes it makes a new row, so that decisions and buttons stay with the old one.
    night      TEXT,                                -- NULL if undated
    total      INTEGER NOT NULL CHECK (total BETWEEN 0 AND 300),
    sheet      TEXT,                                -- NULL if only the total is known
    -- What was typed beside it
    is_dated   INTEGER NOT NULL,
    claimed    INTEGER,
    number     INTEGER,
    side       INTEGER,
    team       TEXT,
    handicap   INTEGER,
    log_id     INTEGER,                             -- if undated: the first import of the log that it is from
    -- What became of it
    withdrawn  TEXT,                                -- 'edit' if edited out, 'changed' if edited, 'import' if undone
    verdict    TEXT,                                -- the latest decision: 'count', 'take off', 'replace' or 'undo'
    authority  INTEGER NOT NULL DEFAULT 0,
    decided_at INTEGER,
    is_repeat  INTEGER,                             -- NULL if that is left to the rules
    -- Derived
    state      TEXT NOT NULL DEFAULT 'counted',     -- or 'repeat', 'taken off' or 'withdrawn'
    cause_id   INTEGER,                             -- the game that it repeats, or whose decision keeps it off
    -- scoring.stats.Tally, kept so that no statistic has to read sheets again
    sheets INTEGER NOT NULL, racks INTEGER NOT NULL, first_ball_pins INTEGER NOT NULL,
    strikes INTEGER NOT NULL, spare_chances INTEGER NOT NULL, spares INTEGER NOT NULL,
    splits INTEGER NOT NULL, splits_converted INTEGER NOT NULL,
    clean_games INTEGER NOT NULL, longest_run INTEGER NOT NULL
);

INSERT INTO sqlite_sequence SELECT 'games', seq FROM sqlite_sequence WHERE name = 'old_games';

-- Format 1 kept no time for a decision, and none reached back to other posts: so each is an undo, made last.
INSERT INTO games (id, post_id, position, named_id, bowler_id, said_at, night, total, sheet, is_dated, claimed,
                   withdrawn, verdict, authority, decided_at, state,
                   sheets, racks, first_ball_pins, strikes, spare_chances, spares,
                   splits, splits_converted, clean_games, longest_run)
SELECT old_games.id, post_id, position, named_id, bowler_id, post_id, old_games.night, total, sheet, kind = 'import',
       claimed, withdrawn,
       CASE WHEN authority = 0 THEN NULL WHEN approved THEN 'count' ELSE 'undo' END,
       authority,
       CASE WHEN authority > 0 THEN (SELECT max(id) FROM posts) + 2 - approved END,
       iif(counts, 'counted', 'withdrawn'),
       sheets, racks, first_ball_pins, strikes, spare_chances, spares,
       splits, splits_converted, clean_games, longest_run
FROM old_games JOIN posts ON posts.id = post_id;

DROP TABLE old_games;
UPDATE posts SET undone_by = 1 WHERE id IN (SELECT post_id FROM games WHERE withdrawn = 'import');

CREATE INDEX games_by_post ON games (post_id);
CREATE INDEX games_in_order ON games (bowler_id, night, post_id, position, state, total, number, cause_id,
                                      sheets, strikes, racks);
CREATE INDEX games_by_result ON games (bowler_id, total DESC, night, post_id, state);

-- How many games each board holds, less those withdrawn, so that its limit costs nothing to check.
CREATE TABLE boards (id INTEGER PRIMARY KEY, games INTEGER NOT NULL);
INSERT INTO boards
SELECT board_id, count(*) FROM games JOIN bowlers ON bowlers.id = bowler_id WHERE withdrawn IS NULL GROUP BY board_id;
CREATE TRIGGER game_added AFTER INSERT ON games BEGIN
    INSERT INTO boards SELECT board_id, NEW.withdrawn IS NULL FROM bowlers WHERE id = NEW.bowler_id
    ON CONFLICT (id) DO UPDATE SET games = games + excluded.games;
END;
CREATE TRIGGER game_withdrawn AFTER UPDATE OF withdrawn ON games BEGIN
    INSERT INTO boards SELECT board_id, (NEW.withdrawn IS NULL) - (OLD.withdrawn IS NULL) FROM bowlers WHERE id = NEW.bowler_id
    ON CONFLICT (id) DO UPDATE SET games = games + excluded.games;
END;
CREATE TRIGGER game_erased AFTER DELETE ON games WHEN OLD.withdrawn IS NULL BEGIN
    UPDATE boards SET games = games - 1 WHERE id = (SELECT board_id FROM bowlers WHERE id = OLD.bowler_id);
END;

ALTER TABLE drafts ADD COLUMN night TEXT;
ALTER TABLE drafts ADD COLUMN number INTEGER;
ALTER TABLE drafts ADD COLUMN side INTEGER;
ALTER TABLE drafts ADD COLUMN team TEXT;
ALTER TABLE drafts ADD COLUMN handicap INTEGER;
UPDATE drafts SET night = (SELECT night FROM posts WHERE id = post_id);

-- A season runs from its first night to the night before the next one's.
CREATE TABLE seasons (
    id          INTEGER PRIMARY KEY, -- of the command that started it; negated for the time before the first
    board_id    INTEGER NOT NULL,
    name        TEXT NOT NULL,
    first_night TEXT NOT NULL,
    UNIQUE (board_id, first_night)
);

-- What a command was read as, kept for a few hours so that a press can choose a reading or turn a page.
CREATE TABLE questions (
    id       INTEGER PRIMARY KEY, -- of the command
    board_id INTEGER NOT NULL,
    asker_id INTEGER NOT NULL,
    asked_at INTEGER NOT NULL,
    readings TEXT NOT NULL,       -- JSON
    text     TEXT,                -- a photo's reading, as last typed in its form
    file     BLOB                 -- a spreadsheet, which is read again as its columns are chosen
);

-- Whom a name on a score screen turned out to mean.
CREATE TABLE screen_names (
    board_id  INTEGER NOT NULL,
    name_key  TEXT NOT NULL,
    bowler_id INTEGER NOT NULL REFERENCES bowlers ON DELETE CASCADE,
    PRIMARY KEY (board_id, name_key)
);
CREATE INDEX screen_names_by_bowler ON screen_names (bowler_id);

-- One row.
CREATE TABLE upkeep (
    heard_until   INTEGER, -- the moment up to which every message was seen; NULL before the first connection
    needs_rebuild INTEGER NOT NULL -- someone was erased, and the file may still hold stale copies of their rows
);
INSERT INTO upkeep VALUES (NULL, 0);
