-- BYTES stands for a column of bytes.

-- A problem's id is what the other tables' `problem` holds. It never changes, whatever its folder is
-- called. A record is JSON. A problem of an earlier schema has none yet, and only its set's name.
CREATE TABLE problems (
    id TEXT PRIMARY KEY,
    former_set TEXT,
    record TEXT
);
INSERT INTO problems (id, former_set) SELECT problem, set_name FROM memberships;
INSERT INTO problems (id)
    SELECT DISTINCT problem FROM submissions WHERE problem NOT IN (SELECT problem FROM memberships);

-- The files of each problem's last good version. The one without a name is their manifest.
CREATE TABLE problem_files (
    problem TEXT NOT NULL,
    name TEXT NOT NULL,
    piece BIGINT NOT NULL,
    bytes BYTES NOT NULL,
    PRIMARY KEY (problem, name, piece)
);

CREATE TABLE sets (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

-- Each problem in each of its sets, with the rules by which the standings below were worked out.
-- The rules are JSON.
CREATE TABLE placements (
    problem TEXT NOT NULL,
    set_id TEXT NOT NULL,
    rules TEXT NOT NULL,
    PRIMARY KEY (problem, set_id)
);

-- A list of groups has a name on each line.
ALTER TABLE users ADD COLUMN is_listed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN in_groups TEXT NOT NULL DEFAULT '';
UPDATE users SET is_listed = 1 WHERE full_name IS NOT NULL;
CREATE INDEX listed_users ON users (id) WHERE is_listed = 1;

-- Why the judge failed, if it did.
ALTER TABLE rejudged ADD COLUMN cause TEXT;
CREATE INDEX submissions_by_version ON submissions (problem, version, id) WHERE kind <> 'runs';

-- These three only cache what follows from the tables above. A server fills them as it starts.
DROP TABLE memberships;
DROP TABLE standings;
DROP TABLE tallies;
DROP TABLE totals;

CREATE TABLE standings (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    set_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    is_listed BIGINT NOT NULL,
    tries BIGINT NOT NULL,
    solutions BIGINT NOT NULL,
    first_solution BIGINT,
    sort_key DOUBLE PRECISION,
    score DOUBLE PRECISION,
    in_set DOUBLE PRECISION,
    before_penalty DOUBLE PRECISION,
    days_late BIGINT NOT NULL,
    cost BIGINT,
    moves BIGINT,
    pushes BIGINT,
    solved BIGINT NOT NULL,
    submission_id BIGINT,
    PRIMARY KEY (user_id, problem, set_id, kind)
);
CREATE INDEX standings_by_rank ON standings (problem, set_id, kind, sort_key DESC, submission_id)
    WHERE sort_key IS NOT NULL;
CREATE INDEX public_standings_by_rank ON standings (problem, set_id, kind, is_listed, sort_key DESC, submission_id)
    WHERE sort_key IS NOT NULL;
CREATE INDEX standings_by_first_solution ON standings (problem, set_id, first_solution)
    WHERE first_solution IS NOT NULL;
CREATE INDEX public_standings_by_first_solution ON standings (problem, set_id, is_listed, first_solution)
    WHERE first_solution IS NOT NULL;

CREATE TABLE tallies (
    problem TEXT NOT NULL,
    set_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    tries BIGINT NOT NULL,
    solutions BIGINT NOT NULL,
    solvers BIGINT NOT NULL,
    PRIMARY KEY (problem, set_id, kind)
);

CREATE TABLE totals (
    user_id BIGINT NOT NULL REFERENCES users (id),
    set_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    is_listed BIGINT NOT NULL,
    sort_key DOUBLE PRECISION NOT NULL,
    solved BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, set_id, kind)
);
CREATE INDEX totals_by_rank ON totals (set_id, kind, sort_key DESC, submission_id);
CREATE INDEX public_totals_by_rank ON totals (set_id, kind, is_listed, sort_key DESC, submission_id);
