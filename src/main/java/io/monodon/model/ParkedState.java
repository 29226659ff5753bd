package io.monodon.model;

/// Why an entry is out of the tree.
public enum ParkedState {
    DROPPED,
    /// An Iceberg client is writing its first files, and will commit its creation.
    STAGED,
    /// Its files are being deleted, so it cannot come back.
    PURGING
}
