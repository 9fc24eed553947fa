-- The teams that registered or were uploaded. Those of a contest's files are in its set's record.
-- A record is JSON. Whoever knows the code may join.
CREATE TABLE teams (
    set_id TEXT NOT NULL,
    id TEXT NOT NULL,
    record TEXT NOT NULL,
    code TEXT,
    PRIMARY KEY (set_id, id)
);

-- What a user is in a contest. `is_own` says that the contest made the account. `file_hash` is that
-- of the password that the contest's files last gave, so that only a new one replaces the user's own.
CREATE TABLE members (
    user_id BIGINT NOT NULL REFERENCES users (id),
    set_id TEXT NOT NULL,
    team_id TEXT,
    is_jury BIGINT NOT NULL DEFAULT 0,
    is_own BIGINT NOT NULL DEFAULT 0,
    is_from_file BIGINT NOT NULL DEFAULT 0,
    file_hash TEXT,
    virtual_start BIGINT,
    PRIMARY KEY (user_id, set_id)
);

-- The submissions that teams made in a contest, with the jury's word on each. `group_scores` is JSON.
CREATE TABLE entries (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    set_id TEXT NOT NULL,
    team_id TEXT NOT NULL,
    group_scores TEXT,
    ruled_verdict TEXT,
    ruled_score DOUBLE PRECISION,
    is_ignored BIGINT NOT NULL DEFAULT 0,
    reason TEXT,
    has_balloon BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX entries_of_contest ON entries (set_id, submission_id);

-- With neither team, it is from the jury to everyone. `problem` is the contest's id for it.
CREATE TABLE clarifications (
    id SERIAL_KEY,
    set_id TEXT NOT NULL,
    from_team TEXT,
    to_team TEXT,
    reply_to BIGINT,
    problem TEXT,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE jury_acts (
    id SERIAL_KEY,
    set_id TEXT NOT NULL,
    juror TEXT NOT NULL,
    what TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- A contest's jobs come before practice. A trial's result is held until the jury applies it.
ALTER TABLE jobs ADD COLUMN is_practice BIGINT NOT NULL DEFAULT 1;
ALTER TABLE jobs ADD COLUMN is_trial BIGINT NOT NULL DEFAULT 0;
DROP INDEX jobs_waiting;
CREATE INDEX jobs_waiting ON jobs (is_practice, turn, submission_id) WHERE ticket IS NULL;

-- A jury's rejudge is `held`, `applied` or `dropped`. A held result is JSON.
ALTER TABLE rejudges ADD COLUMN set_id TEXT;
ALTER TABLE rejudges ADD COLUMN state TEXT;
ALTER TABLE rejudged ADD COLUMN result TEXT;
