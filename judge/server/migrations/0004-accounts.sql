ALTER TABLE users ADD COLUMN email TEXT;
ALTER TABLE users ADD COLUMN is_disabled BIGINT NOT NULL DEFAULT 0;

-- SQL knows too little of Unicode to work these two out, so the migration's code fills them.
ALTER TABLE users ADD COLUMN skeleton TEXT;
ALTER TABLE users ADD COLUMN search_text TEXT;
CREATE INDEX users_by_skeleton ON users (skeleton);

-- A token of an earlier schema has neither.
ALTER TABLE tokens ADD COLUMN label TEXT;
ALTER TABLE tokens ADD COLUMN created_at BIGINT;

-- The forms that were sent. One that is being handled has a lease. The id is a hash of the form's
-- fields, and the reply is encrypted under another, so a row gives nothing away.
CREATE TABLE sent_forms (
    id TEXT PRIMARY KEY,
    user_id BIGINT,
    created_at BIGINT NOT NULL,
    lease_until BIGINT,
    reply BYTES
);
CREATE INDEX sent_forms_by_age ON sent_forms (created_at);
CREATE INDEX replies_by_age ON sent_forms (created_at) WHERE reply IS NOT NULL;
