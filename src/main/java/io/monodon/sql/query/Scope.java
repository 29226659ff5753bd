package io.monodon.sql.query;

import io.monodon.model.Name;

/// Turns a name as it is written into a full one.
public interface Scope {
    Scope ROOT = written -> written;

    Name resolve(Name written);

    /// A name of one part lies in the namespace, and any other begins at the root.
    static Scope of(Name namespace) {
        return written -> written.parts().size() == 1 ? namespace.resolve(written) : written;
    }
}
