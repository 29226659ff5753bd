package io.monodon.model;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.Locale;

/// What a name stands for.
public enum Kind {
    NAMESPACE("Namespace", ErrorCode.NAMESPACE_NOT_FOUND),
    LANCE_TABLE("Table", ErrorCode.TABLE_NOT_FOUND),
    ICEBERG_TABLE("Table", ErrorCode.TABLE_NOT_FOUND),
    ICEBERG_VIEW("View", ErrorCode.VIEW_NOT_FOUND),
    /// A pointer to a table of another format, whose files the server never touches.
    GENERIC_TABLE("Table", ErrorCode.TABLE_NOT_FOUND);

    private final String noun;
    private final ErrorCode notFound;

    Kind(String noun, ErrorCode notFound) {
        this.noun = noun;
        this.notFound = notFound;
    }

    public MonodonException missing(Name name) {
        return notFound.error(noun + " does not exist: " + name);
    }

    /// The error for creating this kind under a name that `holder` has. Iceberg's clients match on its wording.
    public MonodonException takenBy(Kind holder, Name name) {
        ErrorCode code = this == NAMESPACE ? ErrorCode.NAMESPACE_EXISTS : ErrorCode.TABLE_EXISTS;
        if (holder == this) {
            return code.error(noun + " already exists: " + name);
        }
        String kind = holder.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return code.error("%s with same name already exists: %s (%s)".formatted(holder.noun, name, kind));
    }
}
