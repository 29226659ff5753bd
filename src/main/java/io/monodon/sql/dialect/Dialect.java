package io.monodon.sql.dialect;

/// An engine whose views can be translated, with its default settings.
public enum Dialect {
    SPARK,
    TRINO;

    public String engine() {
        return this == SPARK ? "Spark" : "Trino";
    }
}
