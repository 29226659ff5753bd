package io.monodon.parquet;

import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.jspecify.annotations.Nullable;

/// How an Arrow field is filled from a Parquet file. [ParquetFile#columns] gives those of the whole file, from which a
/// reader can make others: with other names, fewer members or wider types.
public sealed interface ParquetColumn {
    Field field();

    record Leaf(Field field, ColumnDescriptor stored) implements ParquetColumn {}

    /// @param definition the least definition level at which it is not null
    /// @param members of which at least one is not a [Constant]
    record Struct(Field field, GroupType stored, int definition, List<ParquetColumn> members)
            implements ParquetColumn {}

    /// A list, or a map as a list of its entries.
    ///
    /// @param definition the definition level at which it is empty
    /// @param repetition the repetition level at which it has another item
    record Repeated(Field field, int definition, int repetition, ParquetColumn item) implements ParquetColumn {}

    /// What the file does not hold.
    ///
    /// @param value as SQL's constants have it
    record Constant(Field field, @Nullable Object value) implements ParquetColumn {}
}
