-- A program, or handed-in answers, as they were sent. `contents.source` keeps only a game's moves and
-- a challenge's answer. Code moves the earlier programs here, and then drops `contents.file_name`.
CREATE TABLE submission_files (
    submission_id BIGINT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    bytes BYTES NOT NULL,
    PRIMARY KEY (submission_id, name)
);

-- The language and the folder's name that the sender gave, if any. `submissions.language` is what
-- the files proved to be in, and is empty for answers.
ALTER TABLE contents ADD COLUMN stated_language TEXT;
ALTER TABLE contents ADD COLUMN folder TEXT;
