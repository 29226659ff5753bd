-- A view whose query DuckDB runs has these in place of source_id. An id stays in them after its table is purged.
ALTER TABLE materialized_view
    -- The tables that it reads, also through Iceberg views.
    ADD sources uuid[],
    -- Each name in its query, and the table or view that it stands for.
    ADD names   text[],
    ADD named   uuid[],
    -- The query's columns when it was defined.
    ADD columns text[];

CREATE INDEX ON materialized_view USING gin (sources) WITH (fastupdate = off);

CREATE OR REPLACE VIEW derivation AS
SELECT source_id, entry_id, 'REFRESH' AS kind FROM materialized_view
UNION ALL SELECT unnest(sources), entry_id, 'REFRESH' FROM materialized_view
UNION ALL SELECT source_id, entry_id, kind FROM lineage
UNION ALL SELECT source_id, entry_id, 'INDIRECT' FROM indirect_lineage;

CREATE OR REPLACE FUNCTION ask_for_derived_data() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO job (entry_id, kind, subject, spec, caller, due)
    SELECT entry_id, kind, '', '{}', 'system', now() + interval '500 milliseconds' FROM (
        SELECT entry_id, 'backfill' AS kind FROM computed_branch WHERE entry_id = NEW.id AND branch = ''
        UNION ALL
        SELECT entry_id, 'refresh_view' FROM materialized_view
        WHERE (source_id = NEW.id OR sources @> ARRAY[NEW.id]) AND auto_refresh) wanted
    ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO UPDATE SET due = least(job.due, excluded.due);
    RETURN NULL;
END $$;
