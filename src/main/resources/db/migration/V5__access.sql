-- Whoever can hold a privilege, as in 'service:etl', 'user:ada', 'group:ml' or 'role:analyst'.
CREATE TABLE subject (
    name    text COLLATE "C" PRIMARY KEY,
    -- The groups in a user's latest token, for the jobs that run in their name.
    groups  text[] NOT NULL DEFAULT '{}',
    created timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE membership (
    member text COLLATE "C" NOT NULL REFERENCES subject ON DELETE CASCADE,
    role   text COLLATE "C" NOT NULL REFERENCES subject ON DELETE CASCADE,
    PRIMARY KEY (member, role)
);

CREATE INDEX ON membership (role);

-- Grants, which hold for everything below their entry too. Ownership is the privilege OWN.
CREATE TABLE privilege (
    entry_id  uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    subject   text COLLATE "C" NOT NULL REFERENCES subject ON DELETE CASCADE,
    privilege text NOT NULL,
    PRIMARY KEY (entry_id, subject, privilege)
);

CREATE INDEX ON privilege (subject);
CREATE UNIQUE INDEX ON privilege (entry_id) WHERE privilege = 'OWN';

INSERT INTO subject (name) VALUES ('role:admin');
INSERT INTO privilege VALUES ('00000000-0000-0000-0000-000000000000', 'role:admin', 'OWN');

-- API keys, and the tokens that were given for them, by their SHA-256. A token of the admin key has no subject.
CREATE TABLE credential (
    id      uuid PRIMARY KEY,
    hash    bytea NOT NULL UNIQUE,
    subject text COLLATE "C" REFERENCES subject ON DELETE CASCADE,
    key_id  uuid REFERENCES credential ON DELETE CASCADE,
    note    text NOT NULL DEFAULT '',
    created timestamptz NOT NULL DEFAULT now(),
    expires timestamptz NOT NULL
);

CREATE INDEX ON credential (subject);
CREATE INDEX ON credential (key_id);

ALTER TABLE entry ADD protected boolean NOT NULL DEFAULT false;

-- Entries that are out of the tree, with no parent, but keep their folders, loans and grants for a while.
CREATE TABLE parked (
    entry_id  uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    -- DROPPED, STAGED for a table whose creation has not committed, or PURGING.
    state     text NOT NULL,
    full_name text[] NOT NULL,
    -- The namespaces that were above it.
    ancestors uuid[] NOT NULL,
    -- Whether its files go when its time is up.
    purge     boolean NOT NULL,
    caller    text NOT NULL,
    since     timestamptz NOT NULL DEFAULT now(),
    number    bigint GENERATED ALWAYS AS IDENTITY UNIQUE
);

CREATE INDEX ON parked (since);

-- An entry and the namespaces above it.
CREATE FUNCTION lineage(start uuid) RETURNS uuid[] LANGUAGE sql STABLE RETURN (
    WITH RECURSIVE walk AS (
        SELECT id, parent_id FROM entry WHERE id = start
        UNION ALL
        SELECT entry.id, entry.parent_id FROM walk JOIN entry ON entry.id = walk.parent_id)
    SELECT array_agg(id) FROM walk);

CREATE TABLE audit_event (
    number  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT now(),
    caller  text NOT NULL,
    action  text NOT NULL,
    object  text,
    allowed boolean NOT NULL,
    detail  text NOT NULL,
    status  integer,
    -- Of equal events within a second.
    count   integer NOT NULL DEFAULT 1
);

CREATE INDEX ON audit_event USING brin (at);
CREATE INDEX ON audit_event (caller, number);
