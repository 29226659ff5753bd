-- The tables whose computed columns are filled only when someone asks, or by Spark.
CREATE TABLE manual_backfill (
    entry_id uuid PRIMARY KEY REFERENCES entry ON DELETE CASCADE
);
