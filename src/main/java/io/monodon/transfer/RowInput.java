package io.monodon.transfer;

import io.monodon.arrow.BatchStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// The files of one format in an import. Their columns have the table's names already.
interface RowInput {
    /// Shows the columns of each file, or of all at once.
    ///
    /// @param given the type that a column must have, if any
    void describe(List<Upload> files, Function<String, Optional<Field>> given, BiConsumer<Upload, Schema> found);

    /// Whether [#describe] must come before [#read] even for a table that has its columns.
    default boolean needsFirstPass() {
        return false;
    }

    /// A file's rows. They come in the table's types where the file has none of its own.
    BatchStream read(Upload file, Schema table);
}
