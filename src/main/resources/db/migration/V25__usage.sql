-- An entry and all that is below it.
CREATE FUNCTION subtree(start uuid) RETURNS SETOF uuid LANGUAGE sql STABLE BEGIN ATOMIC
    WITH RECURSIVE walk AS (
        SELECT id, kind FROM entry WHERE id = start
        UNION ALL
        SELECT entry.id, entry.kind FROM walk JOIN entry ON entry.parent_id = walk.id WHERE walk.kind = 'NAMESPACE')
    SELECT id FROM walk;
END;

CREATE INDEX ON parked USING gin (ancestors);

-- What a table's folders held when they were last listed.
CREATE TABLE table_usage (
    entry_id      uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    stored_bytes  bigint NOT NULL,
    stored_files  bigint NOT NULL,
    -- The table's head and its bytes_written before that listing. The count is stale once either has changed.
    head          text NOT NULL,
    written       bigint NOT NULL,
    outdated      boolean NOT NULL DEFAULT false,
    counted       timestamptz NOT NULL DEFAULT now(),
    took_ms       bigint NOT NULL,
    -- Whether the columns below are of that listing. A quota needs none of them.
    detailed      boolean NOT NULL,
    live_rows     bigint NOT NULL,
    live_files    bigint NOT NULL,
    live_bytes    bigint NOT NULL,
    tag_bytes     bigint NOT NULL,
    branch_bytes  bigint NOT NULL,
    clone_bytes   bigint NOT NULL,
    history_bytes bigint NOT NULL
) WITH (fillfactor = 70);

-- Cleanup frees bytes without a commit.
CREATE FUNCTION outdate_usage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE table_usage SET outdated = true WHERE entry_id IN (SELECT entry_id FROM swept) AND NOT outdated;
    RETURN NULL;
END $$;

CREATE TRIGGER outdate_usage AFTER DELETE ON condemned_file
    REFERENCING OLD TABLE AS swept FOR EACH STATEMENT EXECUTE FUNCTION outdate_usage();

CREATE TABLE quota (
    entry_id   uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    max_bytes  bigint,
    max_tables bigint
);

-- Whatever puts a table in a namespace passes here. Those under one quota take turns, so the count is exact.
CREATE FUNCTION check_table_quotas() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    bound quota;
BEGIN
    IF NOT EXISTS (SELECT FROM quota WHERE max_tables IS NOT NULL) THEN
        RETURN NULL;
    END IF;
    FOR bound IN
        SELECT * FROM quota
        WHERE entry_id = ANY (lineage(NEW.parent_id)) AND max_tables IS NOT NULL
            AND entry_id <> ALL (coalesce(lineage(OLD.parent_id), '{}'))
        ORDER BY entry_id FOR UPDATE
    LOOP
        IF (SELECT count(*) FROM subtree(bound.entry_id) below JOIN entry ON id = below WHERE kind <> 'NAMESPACE')
                > bound.max_tables THEN
            RAISE SQLSTATE '54Q01' USING MESSAGE = format(
                'The quota of %s allows %s tables and views (max_tables); drop one, or have an administrator raise it',
                name_id(name_of(bound.entry_id)), bound.max_tables);
        END IF;
    END LOOP;
    RETURN NULL;
END $$;

CREATE TRIGGER check_table_quotas AFTER INSERT OR UPDATE OF parent_id ON entry
    FOR EACH ROW WHEN (NEW.kind <> 'NAMESPACE' AND NEW.parent_id IS NOT NULL) EXECUTE FUNCTION check_table_quotas();

CREATE TABLE subject_limit (
    subject                    text COLLATE "C" PRIMARY KEY REFERENCES subject ON DELETE CASCADE,
    requests_per_second        bigint,
    concurrent_requests        bigint,
    embedded_tokens_per_minute bigint
);

-- The queries of one minute that differ only in their literals.
CREATE TABLE query_log (
    minute     timestamptz NOT NULL,
    -- A hash of the columns from caller to outcome.
    key        uuid NOT NULL,
    caller     text NOT NULL,
    api        text NOT NULL,
    kind       text NOT NULL,
    -- The nil id stands for a name that was free.
    table_ids  uuid[] NOT NULL,
    tables     text[] NOT NULL,
    text       text NOT NULL,
    outcome    text NOT NULL,
    -- The indexes that such a query can use.
    indexes    jsonb NOT NULL,
    last       timestamptz NOT NULL,
    count      bigint NOT NULL,
    nanos      bigint NOT NULL,
    most_nanos bigint NOT NULL,
    rows       bigint NOT NULL,
    bytes      bigint NOT NULL,
    PRIMARY KEY (minute, key)
) WITH (fillfactor = 80);
