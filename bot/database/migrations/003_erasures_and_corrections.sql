-- Who is being erased, so that a restart can finish it. The row goes with the last of their games.
CREATE TABLE erasures (user_id INTEGER PRIMARY KEY);

ALTER TABLE upkeep ADD COLUMN erased_at REAL NOT NULL DEFAULT 0; -- Unix time; an older backup holds someone erased

ALTER TABLE posts ADD COLUMN is_correction INTEGER NOT NULL DEFAULT 0; -- its words say so, as in "oops, 145"
ALTER TABLE posts ADD COLUMN wrong_total INTEGER; -- the 154 in "145, not 154"

ALTER TABLE games ADD COLUMN replaced_by INTEGER; -- the game that stands in for it in its match
