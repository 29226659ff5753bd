package io.monodon.tables.lance;

/// Which version a read wants.
public sealed interface Pin {
    /// @param atLeast a version that the caller has already seen, so that a cached older one will not do
    record Latest(long atLeast) implements Pin {}

    record Version(long number) implements Pin {}

    record Tag(String name) implements Pin {}
}
