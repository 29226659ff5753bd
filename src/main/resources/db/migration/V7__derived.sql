-- The branches that have computed columns. Main is the empty name.
CREATE TABLE computed_branch (
    entry_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    branch   text NOT NULL,
    -- A digest of each column's files in each fragment that needs no work. Losing one costs only a second look.
    settled  bigint[] NOT NULL,
    PRIMARY KEY (entry_id, branch)
);

-- Definitions are kept here, where those who can write a table's files cannot change them.
CREATE TABLE materialized_view (
    entry_id     uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    source_id    uuid REFERENCES entry ON DELETE SET NULL,
    query        text NOT NULL,
    -- Whose grants read the source.
    owner        text NOT NULL,
    auto_refresh boolean NOT NULL,
    -- A digest of each part of the source, together with the view's rows from it, where those are complete.
    settled      bigint[] NOT NULL DEFAULT '{}'
);

CREATE INDEX ON materialized_view (source_id);

-- Which version of a source each refresh or export took. An Iceberg table's versions are its snapshot ids.
CREATE TABLE lineage (
    number         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    entry_id       uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    version        bigint NOT NULL,
    kind           text NOT NULL,
    source_id      uuid REFERENCES entry ON DELETE SET NULL,
    source_branch  text,
    source_version bigint NOT NULL,
    created        timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX ON lineage (entry_id, number);
CREATE INDEX ON lineage (source_id, entry_id);

-- The first rows that a job could not compute. A message may quote a value, so these are not in the job's result.
CREATE TABLE row_error (
    job_id      uuid NOT NULL REFERENCES job ON DELETE CASCADE,
    column_name text NOT NULL,
    version     bigint NOT NULL,
    fragment_id bigint NOT NULL,
    row_offset  integer NOT NULL,
    message     text NOT NULL,
    created     timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX ON row_error (job_id);

-- Whatever moves a table's head asks for its computed columns and its views in the same transaction. A waiting job is
-- locked until then, so that it cannot start too early to see the commit.
CREATE FUNCTION ask_for_derived_data() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO job (entry_id, kind, subject, spec, caller, due)
    SELECT entry_id, kind, '', '{}', 'system', now() + interval '500 milliseconds' FROM (
        SELECT entry_id, 'backfill' AS kind FROM computed_branch WHERE entry_id = NEW.id AND branch = ''
        UNION ALL
        SELECT entry_id, 'refresh_view' FROM materialized_view WHERE source_id = NEW.id AND auto_refresh) wanted
    ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO UPDATE SET due = least(job.due, excluded.due);
    RETURN NULL;
END $$;

CREATE TRIGGER ask_for_derived_data AFTER UPDATE OF version, metadata_location ON entry
    FOR EACH ROW WHEN (NEW.kind IN ('LANCE_TABLE', 'ICEBERG_TABLE')) EXECUTE FUNCTION ask_for_derived_data();
