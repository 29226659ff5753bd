package io.monodon.model;

import io.monodon.base.ErrorCode;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/// What a grant allows on an entry and on everything below it.
public enum Privilege {
    /// See names, properties, schemas and history.
    DESCRIBE,
    READ,
    WRITE,
    /// Rename, drop, restore, protect, and set properties and policies.
    MANAGE,
    /// Make namespaces, tables and views, which their maker then owns.
    CREATE,
    /// Give and take away the privileges that one holds oneself.
    GRANT,
    /// Reach files that lie under a storage root and belong to no table. It is granted only on the root.
    REGISTER,
    OWN;

    public static Privilege fromString(String text) {
        return Stream.of(values())
                .filter(privilege -> privilege.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("A privilege is one of %s, not '%s'"
                        .formatted(List.of(values()).toString().toLowerCase(Locale.ROOT), text)));
    }

    /// This privilege with all that follow from it. [#REGISTER] follows only from owning the root.
    public Set<Privilege> implied() {
        return switch (this) {
            case DESCRIBE, READ, WRITE, MANAGE -> EnumSet.range(DESCRIBE, this);
            case GRANT -> EnumSet.of(DESCRIBE, GRANT);
            case CREATE, REGISTER -> EnumSet.of(this);
            case OWN -> EnumSet.complementOf(EnumSet.of(REGISTER));
        };
    }
}
