-- What a job has to say once it has run.
ALTER TABLE job ADD result jsonb;

CREATE INDEX ON job (entry_id, number);

-- How tables are maintained. Each setting comes from the nearest entry that has it, from the table up to the root.
CREATE TABLE maintenance_policy (
    entry_id uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    settings jsonb NOT NULL
);

-- Files that no version needed at some time. They are deleted once all work from before then has ended.
CREATE TABLE condemned_file (
    entry_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    path     text NOT NULL,
    -- Null while a clone needs it.
    since    timestamptz,
    PRIMARY KEY (entry_id, path)
);

-- The servers that are running. None has a request or a job that began before its `busy_since`.
CREATE TABLE replica (
    id         uuid PRIMARY KEY,
    busy_since timestamptz NOT NULL,
    seen       timestamptz NOT NULL
);

-- Whatever moves a table's head asks for its maintenance in the same transaction, so no kind of commit can forget to.
-- Iceberg tables are maintained only under a policy, and less often, since planning reads all their manifests.
CREATE FUNCTION ask_for_maintenance() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO job (entry_id, kind, subject, spec, caller, due)
    SELECT NEW.id, 'maintain', 'optimize', '{"routine": "optimize"}', 'system',
        now() + CASE NEW.kind WHEN 'LANCE_TABLE' THEN interval '10 seconds' ELSE interval '1 minute' END
    WHERE NEW.kind = 'LANCE_TABLE' OR EXISTS (SELECT FROM maintenance_policy)
    ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER ask_for_maintenance AFTER UPDATE OF version, metadata_location ON entry
    FOR EACH ROW WHEN (NEW.kind IN ('LANCE_TABLE', 'ICEBERG_TABLE')) EXECUTE FUNCTION ask_for_maintenance();
