package io.monodon.tables.iceberg.edit;

import org.apache.iceberg.data.Record;

/// What becomes of one row. An existing one is named by its data file and its position there.
public sealed interface RowChange {
    sealed interface OfExisting extends RowChange {
        String file();

        long position();
    }

    record Delete(String file, long position) implements OfExisting {}

    /// @param values some of the table's columns
    record Update(String file, long position, Record values) implements OfExisting {}

    /// @param values some of the table's columns; the others are null
    record Insert(Record values) implements RowChange {}
}
