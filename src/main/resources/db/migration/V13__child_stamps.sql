-- Together, a namespace's stamps change whenever a listing of it could. There are as many as it has had writers at once,
-- so that none waits for another. A foreign key could deadlock with the namespace's drop.
CREATE TABLE child_stamp (
    namespace uuid NOT NULL,
    slot      uuid NOT NULL,
    stamp     bigint NOT NULL,
    PRIMARY KEY (namespace, slot)
);

CREATE FUNCTION stamp_parent() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    own bigint = hashtextextended(pg_current_xact_id()::text || now()::text, 0);
BEGIN
    INSERT INTO child_stamp
    SELECT id, coalesce(
        (SELECT slot FROM child_stamp WHERE namespace = id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED), gen_random_uuid()), own
    FROM entry
    WHERE id IN (OLD.parent_id, NEW.parent_id) AND NOT EXISTS (SELECT FROM child_stamp WHERE namespace = id AND stamp = own)
    ON CONFLICT (namespace, slot) DO UPDATE SET stamp = own;
    IF TG_OP = 'DELETE' AND OLD.kind = 'NAMESPACE' THEN
        DELETE FROM child_stamp WHERE namespace = OLD.id;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER stamp_parent AFTER INSERT OR DELETE OR UPDATE OF parent_id, name, kind, properties ON entry
    FOR EACH ROW EXECUTE FUNCTION stamp_parent();
