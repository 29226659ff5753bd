package io.monodon.sql.catalog;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/// Makes batches of a stream of rows, which is read only as far as they are pulled.
public final class RowStreams {
    private RowStreams() {}

    public static BatchStream of(Schema schema, Stream<? extends List<?>> rows, Execution execution) {
        Iterator<? extends List<?>> each = rows.iterator();
        return RowBatches.of(schema, () -> each.hasNext() ? each.next() : null, rows::close, execution);
    }

    /// Columns of text.
    public static Schema texts(String... names) {
        return new Schema(
                Stream.of(names).map(name -> Fields.named(Types.TEXT, name)).toList());
    }

    /// As `flatMap`, whose iterator would gather each inner stream whole.
    static <T, R> Stream<R> flatten(Stream<T> outer, Function<T, Stream<R>> inner) {
        Iterator<R> all = Iterators.concat(
                Iterators.transform(outer.iterator(), each -> inner.apply(each).iterator()));
        return Streams.stream(all);
    }
}
