-- What came of an event. Earlier rows are many, so theirs is worked out when they are read.
ALTER TABLE audit_event ADD outcome text;

CREATE FUNCTION implied_outcome(allowed boolean, status integer, detail text) RETURNS text
    LANGUAGE sql IMMUTABLE RETURN CASE
        WHEN NOT allowed OR status = 403 THEN 'DENIED'
        WHEN status IN (424, 500) OR (status IS NULL AND detail ~ '^([A-Z]+ /|FLIGHT )') THEN 'UNKNOWN'
        WHEN status >= 400 THEN 'FAILED'
        ELSE 'DONE' END;

-- A name as the admin API writes it, for statements that log each of the many entries that they change.
CREATE FUNCTION name_id(parts text[]) RETURNS text LANGUAGE sql IMMUTABLE RETURN (
    SELECT coalesce(string_agg(
        CASE WHEN part = '$' OR part ~ '[.`]' THEN '`' || replace(part, '`', '``') || '`' ELSE part END,
        '.' ORDER BY number), '$')
    FROM unnest(parts) WITH ORDINALITY parts (part, number));

-- The name that an entry has, or had when it was dropped.
CREATE FUNCTION name_of(start uuid) RETURNS text[] LANGUAGE sql STABLE RETURN coalesce(
    (SELECT full_name FROM parked WHERE entry_id = start),
    ARRAY(
        WITH RECURSIVE walk AS (
            SELECT parent_id, name, 0 AS height FROM entry WHERE id = start
            UNION ALL
            SELECT entry.parent_id, entry.name, height + 1 FROM walk JOIN entry ON entry.id = walk.parent_id)
        SELECT name COLLATE "default" FROM walk WHERE parent_id IS NOT NULL ORDER BY height DESC));
