package io.monodon.lance.dataset;

import io.monodon.lance.table.Snapshot;

/// The version that an upload made, and how many rows it brought.
public record Written(Snapshot snapshot, long rowCount) {}
