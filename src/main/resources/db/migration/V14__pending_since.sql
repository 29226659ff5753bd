-- A table under steady writes always has a version pending, so only an old one shows that something is stuck.
ALTER TABLE pending_version ADD decided timestamptz NOT NULL DEFAULT now();
