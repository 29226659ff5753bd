-- Set when a direct writer's version conflicted with this table's part in a commit of several tables. It is the path of
-- the manifest that lost, and the table takes no commits until it is cleared.
ALTER TABLE entry ADD stopped_by text;

CREATE INDEX ON entry (id) WHERE stopped_by IS NOT NULL;

-- Has a row from a restore until an administrator has brought the catalog up to date. No file is deleted meanwhile.
CREATE TABLE deletion_hold (since timestamptz NOT NULL DEFAULT now());
