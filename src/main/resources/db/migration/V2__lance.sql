-- Folders that a table reads but does not own, as a clone reads its source. A dropped table's files stay while
-- they are on loan. The loan is taken before its borrower exists, so there is no foreign key.
CREATE TABLE loan (
    borrower uuid NOT NULL,
    folder   text NOT NULL,
    PRIMARY KEY (borrower, folder)
);

CREATE INDEX ON loan USING gist (below(folder));

-- Recent updates, with the version that the table had when each first arrived. One that is sent again is looked for
-- among the later versions.
CREATE TABLE recent_request (
    id         uuid PRIMARY KEY,
    version    bigint NOT NULL,
    arrived_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX ON recent_request (arrived_at);

-- What callers have noted on Lance transactions, whose own files never change.
CREATE TABLE transaction_note (
    id         text PRIMARY KEY,
    entry_id   uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    properties jsonb NOT NULL
);

CREATE INDEX ON transaction_note (entry_id);
