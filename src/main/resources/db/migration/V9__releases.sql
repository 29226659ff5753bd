CREATE TABLE release (
    name     text COLLATE "C" PRIMARY KEY,
    note     text NOT NULL,
    caller   text NOT NULL,
    created  timestamptz NOT NULL DEFAULT now(),
    -- Whether each of its tables has been given the tag.
    complete boolean NOT NULL DEFAULT false
);

CREATE TABLE release_table (
    release  text COLLATE "C" NOT NULL REFERENCES release ON DELETE CASCADE,
    entry_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    -- A version of a Lance table's main branch, or the id of an Iceberg snapshot.
    version  bigint NOT NULL,
    PRIMARY KEY (release, entry_id)
);

CREATE INDEX ON release_table (entry_id);
