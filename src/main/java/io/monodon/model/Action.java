package io.monodon.model;

/// What a caller asks to do with a name.
public enum Action {
    /// See that it exists, and its properties and metadata.
    DESCRIBE,
    /// See the names in a namespace.
    LIST,
    /// Read a table's files.
    READ,
    /// Commit to a table or view.
    WRITE,
    /// Make something under this name, or overwrite what has it.
    CREATE,
    /// Change its properties or its name.
    ALTER,
    DROP
}
