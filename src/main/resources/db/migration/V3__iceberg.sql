-- Requests that carried an idempotency key. The status is null while the request runs, or if its end is unknown.
CREATE TABLE keyed_request (
    key         uuid NOT NULL,
    caller      text NOT NULL,
    fingerprint bytea NOT NULL,
    status      integer,
    body        bytea,
    created     timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (key, caller)
);

CREATE INDEX ON keyed_request (created);

-- The replies of a scan plan, so that any replica can serve them. A plan can be made again, so they skip the log.
CREATE UNLOGGED TABLE scan_page (
    id       uuid PRIMARY KEY,
    plan_id  uuid NOT NULL,
    entry_id uuid NOT NULL,
    reply    bytea NOT NULL,
    created  timestamptz NOT NULL
);

CREATE INDEX ON scan_page (plan_id);
