package io.monodon.lance.dataset.edit;

import io.monodon.lance.table.Snapshot;

/// The version that a delete, update or merge made, and how many rows it touched.
///
/// @param attempts how many times it was worked out; more than one only beside writers in other processes
public record ChangedRows(Snapshot snapshot, long inserted, long updated, long deleted, int attempts) {}
