-- The bytes that have been written for each table. A table's first files come before its entry, so there is no foreign key.
CREATE TABLE bytes_written (
    entry_id  uuid PRIMARY KEY,
    by_users  bigint NOT NULL,
    by_upkeep bigint NOT NULL,
    since     timestamptz NOT NULL DEFAULT now(),
    updated   timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 70);

-- The version of main that the transaction made, with which its note expires. Null on a branch, or if it is not known.
ALTER TABLE transaction_note ADD version bigint;
