-- A board is a channel, known only by its id. Discord's ids are stored as they are.

CREATE TABLE bowlers (
    id       INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused: old buttons carry ids
    board_id INTEGER NOT NULL,
    user_id  INTEGER,                           -- NULL for a guest
    name     TEXT NOT NULL,
    name_key TEXT NOT NULL,
    alias_of INTEGER REFERENCES bowlers ON DELETE SET NULL
);
CREATE UNIQUE INDEX members ON bowlers (user_id, board_id) WHERE user_id IS NOT NULL;
CREATE UNIQUE INDEX guests ON bowlers (board_id, name_key) WHERE user_id IS NULL;
CREATE INDEX bowlers_by_name ON bowlers (board_id, name_key);
CREATE INDEX aliases ON bowlers (alias_of) WHERE alias_of IS NOT NULL;

CREATE TABLE posts (
    id         INTEGER PRIMARY KEY, -- of the message or interaction, so that each counts once
    kind       TEXT NOT NULL,       -- score, import or undo
    board_id   INTEGER NOT NULL,
    guild_id   INTEGER,
    channel_id INTEGER NOT NULL,    -- a thread's own id
    poster_id  INTEGER,             -- NULL once forgotten
    night      TEXT NOT NULL,
    is_slash   INTEGER NOT NULL,
    digest     BLOB,                -- of the last text; the text itself could name the forgotten
    edited_at  REAL NOT NULL,       -- 0 if never
    reply_id   INTEGER,
    told_late  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX posts_by_board ON posts (board_id);

CREATE TABLE games (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    post_id    INTEGER NOT NULL REFERENCES posts,
    position   INTEGER NOT NULL,                    -- within the post
    named_id   INTEGER NOT NULL,                    -- the bowler as posted; unchecked, to spare an index
    bowler_id  INTEGER NOT NULL REFERENCES bowlers, -- the same, with aliases followed
    night      TEXT NOT NULL,
    total      INTEGER NOT NULL CHECK (total BETWEEN 0 AND 300),
    sheet      TEXT,                                -- NULL if only the total is known
    claimed    INTEGER,
    approved   INTEGER NOT NULL DEFAULT 1,          -- 0 for a repost, or if someone uncounted it
    decided_by INTEGER,                             -- NULL if nobody has, 0 once forgotten
    authority  INTEGER NOT NULL DEFAULT 0,          -- needed to overrule: poster 1, bowler 2, moderator 3
    withdrawn  TEXT,                                -- 'edit' or 'import', if that took it away
    resembles  INTEGER,                             -- an earlier game that it may be meant to replace
    counts     INTEGER GENERATED ALWAYS AS (approved AND withdrawn IS NULL) STORED,
    -- scoring.stats.Tally, kept so that no statistic has to read sheets again
    sheets INTEGER NOT NULL, racks INTEGER NOT NULL, first_ball_pins INTEGER NOT NULL,
    strikes INTEGER NOT NULL, spare_chances INTEGER NOT NULL, spares INTEGER NOT NULL,
    splits INTEGER NOT NULL, splits_converted INTEGER NOT NULL,
    clean_games INTEGER NOT NULL, longest_run INTEGER NOT NULL
);
CREATE INDEX games_by_post ON games (post_id);
CREATE INDEX games_in_order ON games (bowler_id, night, post_id, position, counts, total, withdrawn);
CREATE INDEX best_games ON games (bowler_id, counts, total DESC, night, post_id);

-- Unfinished games are on no board. They are kept so that their replies can be paged and explained.
CREATE TABLE drafts (
    post_id   INTEGER NOT NULL REFERENCES posts,
    position  INTEGER NOT NULL,
    bowler_id INTEGER NOT NULL REFERENCES bowlers,
    sheet     TEXT NOT NULL,
    claimed   INTEGER,
    PRIMARY KEY (post_id, position)
) WITHOUT ROWID;
CREATE INDEX drafts_by_bowler ON drafts (bowler_id);
