-- The tree of names. A row is a namespace, a table or a view; the root namespace has the nil id.
CREATE TABLE entry (
    id                uuid PRIMARY KEY,
    parent_id         uuid REFERENCES entry,
    name              text COLLATE "C" NOT NULL,
    kind              text NOT NULL,
    properties        jsonb NOT NULL DEFAULT '{}',
    location          text,
    -- The location may hold files that are not this entry's, so it is never deleted whole.
    adopted           boolean NOT NULL DEFAULT false,
    -- The head of a Lance table: the latest settled version of main, or 0.
    version           bigint NOT NULL DEFAULT 0,
    -- The head of an Iceberg table or view.
    metadata_location text,
    -- The last commit, for a committer that lost the database's reply.
    commit_id         uuid,
    UNIQUE (parent_id, name)
) WITH (fillfactor = 70);

INSERT INTO entry (id, name, kind) VALUES ('00000000-0000-0000-0000-000000000000', '', 'NAMESPACE');

-- Everything below a folder sorts from 'folder/' up to 'folder0', so nested folders are overlapping ranges.
CREATE TYPE text_range AS RANGE (subtype = text, collation = "C");

CREATE FUNCTION below(folder text) RETURNS text_range
    LANGUAGE sql IMMUTABLE RETURN text_range(folder || '/', folder || '0');

-- Who owns which folder.
CREATE TABLE location (
    folder   text NOT NULL,
    entry_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    EXCLUDE USING gist (below(folder) WITH &&)
);

CREATE INDEX ON location (entry_id);

-- Lance versions that are decided and may not have reached storage yet. Main is the empty branch name.
CREATE TABLE pending_version (
    entry_id  uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    branch    text NOT NULL,
    version   bigint NOT NULL,
    commit_id uuid NOT NULL,
    -- Whether the commit changed other tables too.
    joint     boolean NOT NULL,
    path      text NOT NULL,
    manifest  bytea NOT NULL,
    PRIMARY KEY (entry_id, branch, version)
);

-- A manifest lives here for a moment, which does not repay compressing it.
ALTER TABLE pending_version ALTER manifest SET STORAGE EXTERNAL;
