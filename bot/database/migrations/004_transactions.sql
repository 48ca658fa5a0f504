-- Format 3 imported, linked and erased in resumable steps. This completes or rolls back any that a crash interrupted.
-- bot.services.upgrade consumes the two temporary tables in the same transaction.

CREATE TEMP TABLE interrupted_erasures AS SELECT user_id FROM erasures;
DROP TABLE erasures;

-- undone_by = -1 marked an import whose rows were still being inserted.
DELETE FROM games WHERE post_id IN (SELECT id FROM posts WHERE undone_by = -1);
UPDATE posts SET undone_by = 0 WHERE undone_by = -1;

-- An import's games must match its post's undone_by.
CREATE TEMP TABLE stale_results AS
SELECT bowler_id, total, games.night FROM posts CROSS JOIN games ON post_id = posts.id
WHERE kind = 'import' AND withdrawn IS NOT iif(undone_by, 'import', NULL);
UPDATE games SET withdrawn = 'import'
WHERE withdrawn IS NULL AND post_id IN (SELECT id FROM posts WHERE kind = 'import' AND undone_by);
UPDATE games SET withdrawn = NULL
WHERE withdrawn IS NOT NULL AND post_id IN (SELECT id FROM posts WHERE kind = 'import' AND NOT undone_by);

-- A game's bowler_id must be the end of its named_id's alias chain.
CREATE TEMP TABLE owners (named_id INTEGER PRIMARY KEY, owner_id INTEGER NOT NULL);
WITH RECURSIVE chain (named_id, owner_id) AS (
    SELECT id, id FROM bowlers WHERE alias_of IS NULL
    UNION ALL
    SELECT id, owner_id FROM chain JOIN bowlers ON alias_of = named_id
)
INSERT INTO owners SELECT * FROM chain;
INSERT INTO stale_results
SELECT bowler_id, total, night FROM games JOIN owners USING (named_id) WHERE bowler_id != owner_id
UNION
SELECT owner_id, total, night FROM games JOIN owners USING (named_id) WHERE bowler_id != owner_id;
UPDATE games SET bowler_id = (SELECT owner_id FROM owners WHERE owners.named_id = games.named_id)
WHERE bowler_id != (SELECT owner_id FROM owners WHERE owners.named_id = games.named_id);
DROP TABLE owners;

-- Names and values, as the code has them.
ALTER TABLE games RENAME COLUMN said_at TO submitted_at;
ALTER TABLE games RENAME COLUMN is_repeat TO is_duplicate;
ALTER TABLE games RENAME COLUMN verdict TO decision;
ALTER TABLE posts RENAME COLUMN told_late TO is_late_edit_reported;
ALTER TABLE questions RENAME COLUMN readings TO interpretations;
ALTER TABLE upkeep RENAME COLUMN heard_until TO message_checkpoint;
ALTER TABLE upkeep RENAME TO maintenance;
UPDATE games SET state = iif(state = 'repeat', 'duplicate', 'excluded') WHERE state IN ('repeat', 'taken off');
UPDATE games SET decision = 'exclude' WHERE decision = 'take off';

ALTER TABLE posts ADD COLUMN is_retry INTEGER NOT NULL DEFAULT 0; -- repeats its poster's previous, unanswered post
ALTER TABLE questions ADD COLUMN file_words TEXT; -- the distinct words in `file`, which an erasure searches

-- A game's cell in its night. bot.services.upgrade numbers the existing games. `number` remains what the post stated.
ALTER TABLE games ADD COLUMN game_number INTEGER; -- NULL if undated
DROP INDEX games_in_order;
CREATE INDEX games_in_order ON games (bowler_id, night, game_number, state, total, post_id, sheets, strikes, racks);
ALTER TABLE posts ADD COLUMN is_about_last_game INTEGER NOT NULL DEFAULT 0; -- as in "my last game was 164"
ALTER TABLE posts ADD COLUMN may_correct INTEGER NOT NULL DEFAULT 0; -- as in "mine was 146"
ALTER TABLE posts ADD COLUMN is_settled INTEGER NOT NULL DEFAULT 0; -- answered through the Fix form

-- A message's intent is no longer stored with each of its pending entries, nor a photo's rows as text.
UPDATE questions SET text = NULL, interpretations = (
    SELECT json_group_array(json((
        SELECT json_group_array(json_remove(entry.value, '$.may_be_sum', '$.is_addition'))
        FROM json_each(interpretation.value) AS entry
    )))
    FROM json_each(interpretations) AS interpretation
);

-- What a correction or a fix changed in another post's game, so that undo can restore it.
CREATE TABLE revisions (
    post_id      INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    game_id      INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    state_before TEXT NOT NULL, -- JSON: game number, decision, replaced_by
    state_after  TEXT NOT NULL,
    PRIMARY KEY (post_id, game_id)
) WITHOUT ROWID;
CREATE INDEX revisions_by_game ON revisions (game_id);

ALTER TABLE seasons ADD COLUMN last_night TEXT; -- NULL unless `!season end` closed it
