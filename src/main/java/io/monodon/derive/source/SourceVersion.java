package io.monodon.derive.source;

import io.monodon.arrow.Batch;
import io.monodon.base.Execution;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.apache.arrow.vector.types.pojo.Schema;
import org.roaringbitmap.RoaringBitmap;

/// One version of a Lance or Iceberg table, as parts whose rows never change and keep their positions. From one
/// version to the next, parts come and go, and rows of a part are deleted.
public interface SourceVersion {
    /// A fragment or a data file.
    interface Part extends Serializable {
        /// Differs whenever the values at its positions may, in the columns that were asked for.
        long id();

        /// Differs whenever its deleted rows may.
        long deletions();

        /// Its fragment's id, or 0 if it is none.
        long fragmentId();

        /// What a message about one of its rows begins with.
        String label();
    }

    /// A Lance version, or an Iceberg snapshot's id; 0 for a table that has none.
    long version();

    Schema schema();

    /// Fails if one of these columns has a type that cannot be read.
    void checkReadable(List<String> columns);

    List<Part> parts(List<String> columns);

    /// The positions of the rows that are not deleted.
    RoaringBitmap live(Part part, Execution execution);

    /// Lends each batch of these live rows, with their positions, for as long as `action` returns true.
    void read(
            Part part, List<String> columns, RoaringBitmap rows, Execution execution, BiPredicate<int[], Batch> action);

    /// As [#read], for all the live rows of a part.
    default void readAll(Part part, List<String> columns, Execution execution, BiConsumer<int[], Batch> action) {
        read(part, columns, live(part, execution), execution, (positions, rows) -> {
            action.accept(positions, rows);
            return true;
        });
    }
}
