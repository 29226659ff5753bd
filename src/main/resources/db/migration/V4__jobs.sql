-- Background work. Jobs with the same table, kind and subject run one at a time, and at most one of them waits.
CREATE TABLE job (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    number     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    entry_id   uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    kind       text NOT NULL,
    subject    text NOT NULL,
    spec       jsonb NOT NULL,
    caller     text NOT NULL,
    state      text NOT NULL DEFAULT 'QUEUED',
    attempt    integer NOT NULL DEFAULT 0,
    -- When it may be claimed: the end of a queued job's delay, or of a running job's lease.
    due        timestamptz NOT NULL,
    -- It has begun to commit, and can no longer be cancelled.
    committing boolean NOT NULL DEFAULT false,
    progress   double precision NOT NULL DEFAULT 0,
    error_code text,
    error      text,
    created    timestamptz NOT NULL DEFAULT now()
);

CREATE UNIQUE INDEX ON job (entry_id, kind, subject) WHERE state = 'QUEUED';
CREATE INDEX ON job (entry_id, kind, subject, state);
CREATE INDEX ON job (due) WHERE state IN ('QUEUED', 'RUNNING');
