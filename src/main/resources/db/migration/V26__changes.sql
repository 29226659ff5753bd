-- How far each named reader of a table's feed has got. Cleanup keeps the versions from there on.
CREATE TABLE change_consumer (
    entry_id     uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    name         text COLLATE "C" NOT NULL,
    -- Null for main, and for an Iceberg table, whose versions are snapshot ids.
    branch       text,
    version      bigint NOT NULL,
    -- When a Lance version was made, in milliseconds, since a branch that is made again has the same numbers.
    committed    bigint NOT NULL,
    hold_seconds bigint NOT NULL,
    owner        text NOT NULL,
    updated      timestamptz NOT NULL,
    PRIMARY KEY (entry_id, name)
);

-- The Iceberg tables that follow the main branch of a Lance table.
CREATE TABLE following_export (
    entry_id       uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    source_id      uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    -- New each time that it is defined. Its snapshots carry this.
    revision       uuid NOT NULL,
    columns        text[] NOT NULL,
    truncate_times boolean NOT NULL,
    -- Whose grants read the source and write the export.
    owner          text NOT NULL,
    -- A snapshot that is known to hold the rows of this version of the source; 0 until there is one.
    snapshot_id    bigint NOT NULL,
    source_version bigint NOT NULL
);

CREATE INDEX ON following_export (source_id);

CREATE FUNCTION ask_for_export_refreshes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO job (entry_id, kind, subject, spec, caller, due)
    SELECT entry_id, 'refresh_export', '', '{}', 'system', now() + interval '500 milliseconds'
    FROM following_export WHERE source_id = NEW.id
    ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO UPDATE SET due = least(job.due, excluded.due);
    RETURN NULL;
END $$;

CREATE TRIGGER ask_for_export_refreshes AFTER UPDATE OF version ON entry
    FOR EACH ROW WHEN (NEW.kind = 'LANCE_TABLE') EXECUTE FUNCTION ask_for_export_refreshes();
