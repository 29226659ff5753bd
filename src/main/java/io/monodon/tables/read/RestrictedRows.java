package io.monodon.tables.read;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.expr.rules.Terms;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Turns stored rows into those that a restricted caller's scan gives: the rules first, and only then the caller's own
/// filter, which so never meets a hidden value.
final class RestrictedRows implements BatchStream {
    private final BatchStream stored;
    private final Restriction restriction;
    private final Schema schema;
    private final Terms filter;
    private final Execution execution;
    private long left;

    /// @param stored has the [#inputs], and is closed with this
    RestrictedRows(
            BatchStream stored, Restriction restriction, Schema schema, Terms filter, long limit, Execution execution) {
        this.stored = stored;
        this.restriction = restriction;
        this.schema = schema;
        this.filter = filter;
        this.execution = execution;
        left = limit;
    }

    /// The stored columns from which some columns of the result, and the caller's filter, are made.
    static Set<String> inputs(Restriction restriction, Stream<String> columns, @Nullable Expr filter) {
        return Stream.concat(
                        Expr.columnNames(restriction.filter()),
                        Stream.concat(columns, Expr.columnNames(filter))
                                .flatMap(name -> restriction.isMasked(name)
                                        ? restriction.inputsOf(name).stream()
                                        : Stream.of(name)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (left > 0) {
            try (Batch batch = nextStored()) {
                Batch kept = batch == null ? null : keep(batch);
                if (batch == null || kept != null) {
                    return kept;
                }
            }
        }
        return null;
    }

    /// A file's path can spell out its partition.
    private @Nullable Batch nextStored() {
        try {
            return stored.next();
        } catch (MonodonException e) {
            e.rethrowUnless(
                    ErrorCode.DAMAGED_FILE, ErrorCode.FILE_NOT_FOUND, ErrorCode.UNSUPPORTED, ErrorCode.FORBIDDEN);
            throw e.code().error("One of the table's files cannot be read; whoever reads the whole table is told why");
        }
    }

    private @Nullable Batch keep(Batch batch) {
        var whole = new Input(batch.rowCount(), batch::column, execution.cancellation());
        BitSet rows = restriction.keeps(whole);
        BitSet hidden = whole.complement(rows);
        var masked = new HashMap<String, FieldVector>();
        Function<String, FieldVector> shown = name -> restriction.isMasked(name)
                ? masked.computeIfAbsent(
                        name,
                        _ -> restriction.show(
                                restriction.schema().findField(name), whole, hidden, execution.allocator()))
                : batch.column(name);
        try {
            var visible = new Input(batch.rowCount(), shown, execution.cancellation());
            for (Expr terms : Arrays.asList(filter.safe(), filter.others())) {
                rows = terms == null || rows.isEmpty()
                        ? rows
                        : visible.skipping(visible.complement(rows)).matches(terms);
            }
            int[] kept = rows.stream().limit(left).toArray();
            left -= kept.length;
            return kept.length == 0
                    ? null
                    : Batches.build(
                            schema.getFields().size(),
                            kept.length,
                            i -> Vectors.take(
                                    shown.apply(schema.getFields().get(i).getName()), kept, execution.allocator()));
        } finally {
            masked.values().forEach(FieldVector::close);
        }
    }

    @Override
    public void close() {
        stored.close();
    }
}
