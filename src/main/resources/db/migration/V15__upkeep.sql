-- The fragments that a running job is at work on, so that no other job rewrites them under it.
CREATE TABLE fragment_hold (
    job_id    uuid PRIMARY KEY REFERENCES job ON DELETE CASCADE,
    attempt   integer NOT NULL,
    -- Empty for main.
    branch    text NOT NULL,
    fragments bigint[] NOT NULL,
    -- Whether it writes them anew. Jobs that only read them can share them.
    rewrites  boolean NOT NULL
);

-- The version at which a branch was last merged and indexed whole. The commits since then pay for the next time.
CREATE TABLE tidied_branch (
    entry_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    branch   text NOT NULL,
    version  bigint NOT NULL,
    PRIMARY KEY (entry_id, branch)
);

-- A table with a swollen manifest need not wait for a commit to mend it. Twenty tables a second get their turn.
INSERT INTO job (entry_id, kind, subject, spec, caller, due)
SELECT id, 'maintain', 'optimize', '{"routine": "optimize"}', 'system',
    now() + row_number() OVER (ORDER BY version DESC) * interval '50 milliseconds'
FROM entry WHERE kind = 'LANCE_TABLE' AND parent_id IS NOT NULL
ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO NOTHING;
