package io.monodon.db;

import io.monodon.model.Caller;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// All that decides what a caller is told. Callers of one name can differ in their groups and their credential.
record CallerKey(
        String name,
        @Nullable List<String> groups,
        @Nullable UUID credential) {
    static CallerKey of(Caller caller) {
        return new CallerKey(caller.name(), caller.groups(), caller.credential());
    }

    Caller caller() {
        return new Caller(name, groups, credential, null);
    }
}
