package io.monodon.model;

/// What a caller asks to do with a name.
public enum Action {
    /// See that it exists, and its properties and metadata.
    DESCRIBE(Privilege.DESCRIBE),
    /// See the names in a namespace.
    LIST(Privilege.DESCRIBE),
    /// Read a table's files.
    READ(Privilege.READ),
    /// See its usage, and the queries that others have run on it.
    MONITOR(Privilege.MANAGE),
    /// Commit to a table or view.
    WRITE(Privilege.WRITE),
    /// Make something under this name, or overwrite what has it.
    CREATE(Privilege.CREATE),
    /// Change its properties, its policies or its name.
    ALTER(Privilege.MANAGE),
    DROP(Privilege.MANAGE),
    /// See and change who may do what with it.
    GRANT(Privilege.GRANT),
    /// Act as its owner. On the root, that is to administer the server.
    ADMINISTER(Privilege.OWN);

    private final Privilege needs;

    Action(Privilege needs) {
        this.needs = needs;
    }

    public Privilege needs() {
        return needs;
    }

    /// Whether it can do more than look.
    public boolean changes() {
        return this != DESCRIBE && this != LIST && this != READ && this != MONITOR;
    }
}
