package io.monodon.sql.catalog;

/// The kinds of thing that a query can read.
public enum TableType {
    MATERIALIZED_VIEW,
    TABLE,
    VIEW;

    public String label() {
        return name().replace('_', ' ');
    }
}
