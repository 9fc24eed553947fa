-- A released migration never changes. SQLite and PostgreSQL run the same text, but for SERIAL_KEY,
-- which stands for a key that counts up. Times are milliseconds since 1970, and a column whose
-- name starts with is_ holds 0 or 1.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE users (
    id SERIAL_KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    full_name TEXT,
    student_id TEXT,
    password_hash TEXT NOT NULL,
    is_admin BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id),
    expires_at BIGINT NOT NULL
);
CREATE INDEX tokens_of_user ON tokens (user_id);

-- The kinds are programs, games, challenges and runs. A higher merit ranks first, even where a
-- lower score is better; points are what the result adds to a set's total.
CREATE TABLE submissions (
    id SERIAL_KEY,
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    kind TEXT NOT NULL,
    language TEXT,
    board TEXT,
    is_hinted BIGINT NOT NULL,
    is_ranked BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    verdict TEXT,
    score DOUBLE PRECISION,
    merit DOUBLE PRECISION,
    points DOUBLE PRECISION,
    cost BIGINT,
    moves BIGINT,
    pushes BIGINT,
    version TEXT,
    judged_at BIGINT
);
CREATE INDEX submissions_of_user ON submissions (user_id, id);
CREATE INDEX submissions_to_problem ON submissions (problem, id);
CREATE INDEX submissions_of_user_to_problem ON submissions (user_id, problem, id);
CREATE INDEX judge_errors ON submissions (problem, id) WHERE verdict = 'JE';
CREATE INDEX runs_by_age ON submissions (created_at) WHERE kind = 'runs';

-- The long texts, apart so that lists stay quick. The result is JSON.
CREATE TABLE contents (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    source TEXT NOT NULL,
    input TEXT,
    result TEXT
);

-- A job waits while it has no ticket. Owner 0 stands for all rejudges.
CREATE TABLE jobs (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    owner BIGINT NOT NULL,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    turn BIGINT NOT NULL,
    queued_at BIGINT NOT NULL,
    deaths BIGINT NOT NULL DEFAULT 0,
    ticket BIGINT,
    is_remote BIGINT NOT NULL DEFAULT 0,
    lease_until BIGINT,
    started_at BIGINT,
    worker TEXT,
    progress TEXT
);
CREATE INDEX jobs_waiting ON jobs (turn, submission_id) WHERE ticket IS NULL;
CREATE INDEX jobs_leased ON jobs (ticket) WHERE ticket IS NOT NULL;
CREATE INDEX jobs_of_owner ON jobs (owner, turn);

-- Standings, tallies and totals follow from the submissions, and change in the same transaction.
CREATE TABLE standings (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    kind TEXT NOT NULL,
    tries BIGINT NOT NULL,
    solutions BIGINT NOT NULL,
    first_solution BIGINT,
    merit DOUBLE PRECISION,
    score DOUBLE PRECISION,
    points DOUBLE PRECISION,
    cost BIGINT,
    moves BIGINT,
    pushes BIGINT,
    solved BIGINT NOT NULL,
    submission_id BIGINT,
    PRIMARY KEY (user_id, problem, kind)
);
CREATE INDEX standings_by_rank ON standings (problem, kind, merit DESC, submission_id)
    WHERE merit IS NOT NULL;
CREATE INDEX standings_by_first_solution ON standings (problem, first_solution)
    WHERE first_solution IS NOT NULL;

CREATE TABLE tallies (
    problem TEXT NOT NULL,
    kind TEXT NOT NULL,
    tries BIGINT NOT NULL,
    solutions BIGINT NOT NULL,
    solvers BIGINT NOT NULL,
    PRIMARY KEY (problem, kind)
);

CREATE TABLE memberships (
    problem TEXT PRIMARY KEY,
    set_name TEXT NOT NULL
);

CREATE TABLE totals (
    user_id BIGINT NOT NULL REFERENCES users (id),
    set_name TEXT NOT NULL,
    kind TEXT NOT NULL,
    points DOUBLE PRECISION NOT NULL,
    solved BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, set_name, kind)
);
CREATE INDEX totals_by_rank ON totals (set_name, kind, points DESC, submission_id);

-- The input that each user has been given, and not yet answered.
CREATE TABLE challenges (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    ticket BIGINT NOT NULL,
    seed BIGINT NOT NULL,
    version TEXT NOT NULL,
    input TEXT NOT NULL,
    answer TEXT NOT NULL,
    is_proved BIGINT NOT NULL,
    PRIMARY KEY (user_id, problem)
);

CREATE TABLE hints (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    board TEXT NOT NULL,
    PRIMARY KEY (user_id, problem, board)
);

CREATE TABLE rejudges (
    id SERIAL_KEY,
    problem TEXT NOT NULL,
    version TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE rejudged (
    submission_id BIGINT NOT NULL REFERENCES submissions (id),
    rejudge_id BIGINT NOT NULL REFERENCES rejudges (id),
    old_verdict TEXT NOT NULL,
    old_score DOUBLE PRECISION,
    new_verdict TEXT,
    new_score DOUBLE PRECISION,
    PRIMARY KEY (submission_id, rejudge_id)
);
CREATE INDEX rejudged_in_rejudge ON rejudged (rejudge_id, submission_id);
