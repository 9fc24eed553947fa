-- What a result adds to a total depends on its set, and follows from the rules.
ALTER TABLE submissions DROP COLUMN points;

-- More time for one user, or for the members of one group.
CREATE TABLE extensions (
    id SERIAL_KEY,
    set_id TEXT NOT NULL,
    user_id BIGINT REFERENCES users (id),
    for_group TEXT,
    due BIGINT,
    closes BIGINT,
    granted_by TEXT NOT NULL,
    granted_at BIGINT NOT NULL
);
CREATE INDEX extensions_of_user ON extensions (user_id);

-- The teacher's word on one user's programs for one problem of one set.
CREATE TABLE adjustments (
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    set_id TEXT NOT NULL,
    points DOUBLE PRECISION,
    reason TEXT NOT NULL,
    comment TEXT NOT NULL,
    changed_by TEXT NOT NULL,
    changed_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, problem, set_id)
);
