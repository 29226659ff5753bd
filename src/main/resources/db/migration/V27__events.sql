-- Triggers put each event here, in the transaction of its change. Transactions commit in any order, so a reader who
-- went by these numbers would skip events. number_events() gives them their positions once they have committed.
CREATE TABLE new_event (
    number    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at        timestamptz NOT NULL DEFAULT now(),
    type      text NOT NULL,
    entry_id  uuid NOT NULL,
    kind      text NOT NULL,
    name      text[] NOT NULL,
    -- The entry and the namespaces that were above it.
    scope     uuid[] NOT NULL,
    -- The same two before a rename.
    old_name  text[],
    old_scope uuid[],
    details   jsonb NOT NULL
);

CREATE TABLE event (position bigint PRIMARY KEY, LIKE new_event);
ALTER TABLE event DROP number;

-- One row, whose lock orders those who give out positions.
CREATE TABLE event_log (
    source  uuid PRIMARY KEY,
    last    bigint NOT NULL,
    -- The position of the newest event that has been deleted.
    expired bigint NOT NULL
) WITH (fillfactor = 10);

INSERT INTO event_log VALUES (gen_random_uuid(), 0, 0);

CREATE TABLE event_sink (
    id           uuid PRIMARY KEY,
    name         text COLLATE "C" NOT NULL UNIQUE,
    -- A webhook has a URL and a secret, and a Kafka sink has a topic.
    url          text,
    secret       text,
    topic        text,
    entry        text NOT NULL,
    entry_id     uuid,
    types        text[] NOT NULL,
    created      timestamptz NOT NULL DEFAULT now(),
    paused       boolean NOT NULL DEFAULT false,
    -- It has had every event up to this position, and those later ones that are in `sent`.
    position     bigint NOT NULL,
    sent         bigint[] NOT NULL DEFAULT '{}',
    delivered    timestamptz,
    -- How many events expired before it reached them.
    missed       bigint NOT NULL DEFAULT 0,
    failures     integer NOT NULL DEFAULT 0,
    error        text,
    due          timestamptz NOT NULL DEFAULT now(),
    -- The replica that delivers to it.
    holder       uuid,
    leased_until timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

-- The newest version that the catalog has seen of each Lance branch but main.
CREATE TABLE branch_head (
    entry_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    branch   text NOT NULL,
    version  bigint NOT NULL,
    PRIMARY KEY (entry_id, branch)
) WITH (fillfactor = 70);

-- The current snapshot of an Iceberg table, as its last commit gave it.
ALTER TABLE entry ADD snapshot_id bigint;

-- Where an entry is, or was when it was dropped. The name is null for one that is staged or gone.
CREATE FUNCTION place_of(start uuid, OUT kind text, OUT name text[], OUT scope uuid[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    above uuid = start;
    step  record;
BEGIN
    name = '{}';
    WHILE above <> '00000000-0000-0000-0000-000000000000' LOOP
        SELECT entry.parent_id, entry.name, entry.kind INTO step FROM entry WHERE id = above;
        kind = coalesce(kind, step.kind);
        IF step.parent_id IS NULL THEN
            SELECT full_name, start || ancestors INTO name, scope FROM parked WHERE entry_id = start AND state <> 'STAGED';
            RETURN;
        END IF;
        name = step.name || name;
        scope = scope || above;
        above = step.parent_id;
    END LOOP;
    kind = coalesce(kind, 'NAMESPACE');
    scope = scope || above;
END $$;

CREATE FUNCTION record_event(event_type text, id uuid, facts jsonb = '{}', was text[] = NULL, was_in uuid[] = NULL)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    place record = place_of(id);
BEGIN
    IF place.name IS NOT NULL THEN
        INSERT INTO new_event (type, entry_id, kind, name, scope, old_name, old_scope, details)
        VALUES (event_type, id, place.kind, place.name, place.scope, was, was_in, jsonb_strip_nulls(facts));
    END IF;
END $$;

-- A head may pass several versions at once, and each gets an event. Only the last does if they are very many, or if
-- the history begins there, as a clone's begins at its source's version.
CREATE FUNCTION record_versions(id uuid, branch text, earlier bigint, later bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    reached bigint;
BEGIN
    WHILE earlier <> later LOOP
        reached = CASE WHEN earlier > 0 AND later - earlier BETWEEN 1 AND 1000 THEN earlier + 1 ELSE later END;
        PERFORM record_event(CASE WHEN reached > earlier THEN 'table.committed' ELSE 'table.rewound' END, id,
            jsonb_build_object('branch', branch, 'version', reached, 'previous_version', nullif(earlier, 0)));
        earlier = reached;
    END LOOP;
END $$;

CREATE FUNCTION record_entry_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    parent record;
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM record_event('entry.created', NEW.id);
    ELSIF OLD.parent_id IS NULL AND NEW.parent_id IS NOT NULL THEN
        PERFORM record_event('entry.restored', NEW.id);
    ELSIF OLD.parent_id <> NEW.parent_id OR OLD.name <> NEW.name THEN
        parent = place_of(OLD.parent_id);
        PERFORM record_event('entry.renamed', NEW.id, '{}', parent.name || OLD.name, NEW.id || parent.scope);
    ELSIF OLD.properties <> NEW.properties OR OLD.protected <> NEW.protected THEN
        PERFORM record_event('entry.changed', NEW.id);
    END IF;
    -- A Lance head moves when a version is settled, and so is known to be in storage, or when it is found there.
    IF NEW.version <> coalesce(OLD.version, 0) THEN
        PERFORM record_versions(NEW.id, NULL, coalesce(OLD.version, 0), NEW.version);
    ELSIF NEW.metadata_location IS DISTINCT FROM OLD.metadata_location THEN
        PERFORM record_event('table.committed', NEW.id,
            jsonb_build_object('metadata_location', NEW.metadata_location, 'snapshot_id', NEW.snapshot_id::text));
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER announce_change
    AFTER INSERT OR UPDATE OF parent_id, name, properties, protected, version, metadata_location ON entry
    FOR EACH ROW EXECUTE FUNCTION record_entry_change();

CREATE FUNCTION record_branch_head() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_versions(NEW.entry_id, NEW.branch, coalesce(OLD.version, 0), NEW.version);
    RETURN NULL;
END $$;

CREATE TRIGGER announce_change AFTER INSERT OR UPDATE ON branch_head FOR EACH ROW EXECUTE FUNCTION record_branch_head();

-- Returns the head as it was. Most calls find nothing new, and those take no lock.
CREATE FUNCTION advance_branch(table_id uuid, branch_name text, reached bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    head bigint = coalesce((SELECT version FROM branch_head WHERE entry_id = table_id AND branch = branch_name), 0);
BEGIN
    IF reached > head THEN
        INSERT INTO branch_head SELECT id, branch_name, reached FROM entry WHERE id = table_id
        ON CONFLICT (entry_id, branch) DO UPDATE SET version = reached WHERE branch_head.version < reached;
    END IF;
    RETURN head;
END $$;

CREATE FUNCTION settle_branch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM advance_branch(OLD.entry_id, OLD.branch, OLD.version);
    RETURN NULL;
END $$;

CREATE TRIGGER settle_branch AFTER DELETE ON pending_version
    FOR EACH ROW WHEN (OLD.branch <> '') EXECUTE FUNCTION settle_branch();

CREATE FUNCTION record_drop() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' AND NEW.state = 'DROPPED' THEN
        PERFORM record_event('entry.dropped', NEW.entry_id);
    ELSIF OLD.state = 'DROPPED' AND NEW.state = 'PURGING' THEN
        PERFORM record_event('entry.purged', NEW.entry_id);
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER announce_change AFTER INSERT OR UPDATE OF state ON parked FOR EACH ROW EXECUTE FUNCTION record_drop();

-- A namespace's row goes at once, together with those below it, so their names come from the deleted rows.
CREATE FUNCTION record_dropped_namespaces() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH RECURSIVE dropped AS (
        SELECT gone.id, parent.name || gone.name COLLATE "default" AS name, gone.id || parent.scope AS scope
        FROM gone, place_of(gone.parent_id) parent
        WHERE gone.kind = 'NAMESPACE' AND parent.name IS NOT NULL
        UNION ALL
        SELECT gone.id, dropped.name || gone.name COLLATE "default", gone.id || dropped.scope
        FROM dropped JOIN gone ON gone.parent_id = dropped.id)
    INSERT INTO new_event (type, entry_id, kind, name, scope, details)
    SELECT 'entry.dropped', id, 'NAMESPACE', name, scope, '{}' FROM dropped ORDER BY cardinality(name) DESC;
    RETURN NULL;
END $$;

CREATE TRIGGER announce_drop AFTER DELETE ON entry REFERENCING OLD TABLE AS gone
    FOR EACH STATEMENT EXECUTE FUNCTION record_dropped_namespaces();

-- Grants that go with their entry have no place any more, and so no event.
CREATE FUNCTION record_grant() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    same boolean = coalesce((OLD.subject, OLD.privilege) = (NEW.subject, NEW.privilege), false);
BEGIN
    IF TG_OP <> 'INSERT' AND NOT same THEN
        PERFORM record_event('grant.removed', OLD.entry_id,
            jsonb_build_object('subject', OLD.subject, 'privilege', lower(OLD.privilege)));
    END IF;
    IF TG_OP <> 'DELETE' AND OLD IS DISTINCT FROM NEW THEN
        PERFORM record_event(CASE WHEN same THEN 'grant.changed' ELSE 'grant.added' END, NEW.entry_id,
            jsonb_build_object('subject', NEW.subject, 'privilege', lower(NEW.privilege)));
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER announce_change AFTER INSERT OR UPDATE OR DELETE ON privilege FOR EACH ROW EXECUTE FUNCTION record_grant();

-- Each table of a release has an event of its own, since a caller may know only some of them.
CREATE FUNCTION record_release() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_event(TG_ARGV[0], id, jsonb_build_object('release', release) || CASE kind
        WHEN 'LANCE_TABLE' THEN jsonb_build_object('version', pin.version)
        ELSE jsonb_build_object('snapshot_id', pin.version::text) END)
    FROM release_table pin JOIN entry ON id = entry_id WHERE release = OLD.name;
    RETURN OLD;
END $$;

CREATE TRIGGER announce_creation AFTER UPDATE OF complete ON release
    FOR EACH ROW WHEN (NEW.complete AND NOT OLD.complete) EXECUTE FUNCTION record_release('release.created');
CREATE TRIGGER announce_deletion BEFORE DELETE ON release
    FOR EACH ROW WHEN (OLD.complete) EXECUTE FUNCTION record_release('release.deleted');

-- A job's spec, result and message may quote rows and filters, so they stay out.
CREATE FUNCTION record_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_event('job.' || lower(NEW.state), NEW.entry_id, jsonb_build_object(
        'job', NEW.id, 'job_kind', NEW.kind, 'caller', NEW.caller,
        'error_code', CASE NEW.state WHEN 'FAILED' THEN lower(NEW.error_code) END));
    RETURN NULL;
END $$;

-- Most automatic jobs find nothing to do and are deleted, so only the end of one that is kept has an event.
CREATE TRIGGER announce_creation AFTER INSERT ON job
    FOR EACH ROW WHEN (NEW.caller <> 'system') EXECUTE FUNCTION record_job();
CREATE TRIGGER announce_change AFTER UPDATE OF state, caller ON job FOR EACH ROW
    WHEN (CASE NEW.caller
        WHEN 'system' THEN NEW.state <> OLD.state AND NEW.state NOT IN ('QUEUED', 'RUNNING')
        ELSE NEW.state <> OLD.state OR OLD.caller = 'system' END)
    EXECUTE FUNCTION record_job();

-- Gives positions to the events that have committed, and returns the last position. This waits for the disk, and so
-- for all earlier transactions that did not: no crash can take back an event that has been read.
CREATE FUNCTION number_events() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    head  bigint;
    added bigint;
BEGIN
    IF (SELECT min(number) FROM new_event) IS NULL THEN
        RETURN (SELECT last FROM event_log);
    END IF;
    SELECT last INTO head FROM event_log FOR NO KEY UPDATE;
    WITH taken AS (
        DELETE FROM new_event WHERE number = ANY (ARRAY(SELECT number FROM new_event ORDER BY number LIMIT 10000))
        RETURNING *)
    INSERT INTO event (position, at, type, entry_id, kind, name, scope, old_name, old_scope, details)
    SELECT head + row_number() OVER (ORDER BY number), at, type, entry_id, kind, name, scope, old_name, old_scope, details
    FROM taken;
    GET DIAGNOSTICS added = ROW_COUNT;
    UPDATE event_log SET last = head + added WHERE added > 0;
    RETURN head + added;
END $$;

-- Deletes some of the oldest events, and returns whether there were any to delete.
CREATE FUNCTION expire_events(retention interval) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    cut bigint;
BEGIN
    PERFORM pg_advisory_xact_lock('event'::regclass::bigint);
    SELECT max(position) INTO cut FROM (SELECT position, at FROM event ORDER BY position LIMIT 10000) oldest
    WHERE at < now() - retention;
    IF cut IS NULL THEN
        RETURN false;
    END IF;
    UPDATE event_sink sink SET position = cut,
        missed = missed + (SELECT count(*) FROM event WHERE position > sink.position AND position <= cut)
    WHERE position < cut;
    DELETE FROM event WHERE position <= cut;
    UPDATE event_log SET expired = cut;
    RETURN true;
END $$;

-- Readers have seen positions that came after the backup, so those are never used again: positions go on from the
-- time in microseconds. Sinks are paused, since the restored catalog may be a copy beside the real one.
CREATE FUNCTION record_restore() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE event_log SET last = greatest(last, (extract(epoch FROM now()) * 1000000)::bigint);
    UPDATE event_sink SET paused = true, holder = NULL;
    PERFORM record_event('catalog.restored', '00000000-0000-0000-0000-000000000000');
    RETURN NULL;
END $$;

CREATE TRIGGER announce_restore AFTER INSERT ON deletion_hold FOR EACH ROW EXECUTE FUNCTION record_restore();
