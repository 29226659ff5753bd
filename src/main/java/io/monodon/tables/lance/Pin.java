package io.monodon.tables.lance;

import io.monodon.base.ErrorCode;
import org.jspecify.annotations.Nullable;

/// Which version a read wants.
public sealed interface Pin {
    /// @param atLeast a version that the caller has already seen, so that a cached older one will not do
    record Latest(long atLeast) implements Pin {}

    record Version(long number) implements Pin {}

    record Tag(String name) implements Pin {}

    /// The version if one is given, and otherwise the latest that storage has.
    static Pin orNewest(@Nullable Long version) {
        return version != null ? new Version(version) : new Latest(Long.MAX_VALUE);
    }

    /// The version or the tag if one is given, and otherwise the latest.
    static Pin of(@Nullable Long version, @Nullable String tag) {
        if (version != null && tag != null) {
            throw ErrorCode.INVALID_INPUT.error("Give either 'version' or 'tag', not both");
        }
        return version != null ? new Version(version) : tag != null ? new Tag(tag) : new Latest(0);
    }
}
