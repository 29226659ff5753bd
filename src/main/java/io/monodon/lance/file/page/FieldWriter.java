package io.monodon.lance.file.page;

import io.monodon.lance.encoding.Values;

/// Writes the columns of one top-level field.
public interface FieldWriter {
    /// @param firstRow the row of the file at which these rows begin
    void write(Values values, int rowCount, long firstRow);
}
