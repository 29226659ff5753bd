package io.monodon.lance.expr.eval;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.ValueReader;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.arrow.value.Values;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import java.time.DateTimeException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// One batch of rows to evaluate expressions on. It asks for a column only when it needs it, and serves one thread.
public final class Input {
    private final int count;
    private final Function<String, FieldVector> columns;
    private final Cancellation cancellation;
    private final Map<List<String>, Values> loaded;
    private final Scratch scratch;
    /// Rows whose results nobody reads. They may come out as anything, and must not cause errors.
    private final BitSet skipped;

    /// `columns` lends the vector of a top-level column, which must stay open while this is used.
    public Input(int count, Function<String, FieldVector> columns, Cancellation cancellation) {
        this(count, columns, cancellation, new HashMap<>(), new Scratch(), new BitSet());
    }

    private Input(
            int count,
            Function<String, FieldVector> columns,
            Cancellation cancellation,
            Map<List<String>, Values> loaded,
            Scratch scratch,
            BitSet skipped) {
        this.count = count;
        this.columns = columns;
        this.cancellation = cancellation;
        this.loaded = loaded;
        this.scratch = scratch;
        this.skipped = skipped;
    }

    /// The rows for which a filter is true.
    public BitSet matches(Expr filter) {
        var matches = (BitSet) flags(filter).truths().clone();
        matches.andNot(skipped);
        return matches;
    }

    /// An expression's values, in a new vector under a field of its type.
    public FieldVector vector(Expr expr, Field field, BufferAllocator allocator) {
        if (!(expr instanceof Expr.Column column)) {
            if (expr instanceof Expr.Constant constant) {
                scratch.checkRoom(count * Scratch.sizeOf(constant.value()));
            }
            Values values = briefly(expr);
            return Vectors.build(field, allocator, target -> ValueWriter.fill(target, field, values, count));
        }
        var hidden = new BitSet();
        FieldVector source = find(column.path(), hidden);
        if (hidden.isEmpty()) {
            return Vectors.share(source, field, allocator);
        }
        int[] rows =
                IntStream.range(0, count).map(row -> hidden.get(row) ? -1 : row).toArray();
        return Vectors.gather(field, List.of(source), Picks.of(rows), allocator);
    }

    /// Several expressions' values, each under its field.
    public Batch batch(List<? extends Expr> values, List<Field> fields, BufferAllocator allocator) {
        return Batches.build(values.size(), count, i -> vector(values.get(i), fields.get(i), allocator));
    }

    /// The same batch, with more rows left out.
    public Input skipping(BitSet rows) {
        return new Input(count, columns, cancellation, loaded, scratch, union(skipped, rows));
    }

    public int count() {
        return count;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public Scratch scratch() {
        return scratch;
    }

    /// A value for each row, counted as it is made.
    public Values collect(Field type, IntFunction<@Nullable Object> value) {
        Kind kind = Kind.of(type);
        return Boxing.collect(
                type,
                count,
                kind.isLong() || kind == Kind.REAL || kind == Kind.BOOLEAN
                        ? value
                        : row -> scratch.hold(value.apply(row)));
    }

    public boolean skipsAll() {
        return skipped.nextClearBit(0) >= count;
    }

    /// The rows that an operator need not compute: those that are skipped, or null in an argument.
    public BitSet nullsOf(Values... arguments) {
        var nulls = (BitSet) skipped.clone();
        for (Values argument : arguments) {
            nulls.or(argument.nulls());
        }
        return nulls;
    }

    public static BitSet union(BitSet left, BitSet right) {
        var union = (BitSet) left.clone();
        union.or(right);
        return union;
    }

    public BitSet complement(BitSet rows) {
        var others = (BitSet) rows.clone();
        others.flip(0, count);
        return others;
    }

    public BitSet falses(Values.Flags flags) {
        return complement(union(flags.truths(), flags.nulls()));
    }

    public Values.Flags flags(Expr condition) {
        return (Values.Flags) values(condition);
    }

    /// [#values] that the caller drops before it asks for others.
    public Values briefly(Expr expr) {
        long before = scratch.used();
        Values values = values(expr);
        scratch.releaseTo(before);
        return values;
    }

    /// The result counts as held until the call that asked for it has its own.
    public Values values(Expr expr) {
        long before = scratch.used();
        Values values = evaluate(expr);
        // Lists and structs may be views of their arguments, which so stay counted.
        if (!(values instanceof Values.Boxed) && !(expr instanceof Expr.Column)) {
            scratch.releaseTo(before);
            scratch.add(
                    values instanceof Values.Flags
                            ? 0
                            : (long) Long.BYTES * count
                                    + (values instanceof Values.Bytes bytes ? bytes.data().length : 0));
        }
        return values;
    }

    private Values evaluate(Expr expr) {
        cancellation.check();
        return switch (expr) {
            case Expr.Column column -> loaded.computeIfAbsent(column.path(), this::load);
            case Expr.Constant(Object value, Field type) -> Boxing.repeat(type, value, count);
            case Expr.Comparison comparison -> ComparisonLoops.evaluate(comparison, this);
            case Expr.In in -> in.constants().contain(values(in.value()), count);
            case Expr.Junction junction -> junction(junction);
            case Expr.Call call -> {
                try {
                    yield call.kernel().apply(this);
                } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
                    throw ErrorCode.INVALID_INPUT.error(failure(call) + ": " + e.getMessage(), e);
                }
            }
        };
    }

    /// A row that one term has settled is skipped by the later ones.
    private Values junction(Expr.Junction junction) {
        var settled = new BitSet();
        var unknown = new BitSet();
        for (Expr term : junction.arguments()) {
            Input open = skipping(settled);
            if (open.skipsAll()) {
                break;
            }
            Values.Flags flags = open.flags(term);
            settled.or(junction.all() ? falses(flags) : flags.truths());
            unknown.or(flags.nulls());
        }
        unknown.andNot(settled);
        return Values.Flags.of(junction.all() ? complement(settled) : settled, unknown);
    }

    private static String failure(Expr.Call call) {
        List<Expr.Column> used = call.columns();
        String place = used.isEmpty()
                ? ""
                : " on column '" + String.join(".", used.getFirst().path()) + "'";
        return "'" + call.name() + "' failed" + place;
    }

    private Values load(List<String> path) {
        var nulls = new BitSet();
        FieldVector vector = find(path, nulls);
        Values values = ValueReader.read(new Slots(vector), count, nulls);
        long size = vector.getBufferSize();
        scratch.allowForColumn(
                size,
                switch (values) {
                    case Values.Bytes bytes -> bytes.longest();
                    case Values.Boxed _ -> size;
                    default -> 0;
                });
        return values;
    }

    /// The vector at a path. Adds the rows where a struct above it is null to `hidden`.
    private FieldVector find(List<String> path, BitSet hidden) {
        FieldVector vector = columns.apply(path.getFirst());
        for (String member : path.subList(1, path.size())) {
            for (int row = 0; row < count; row++) {
                if (vector.isNull(row)) {
                    hidden.set(row);
                }
            }
            vector = ((StructVector) vector).getChild(member);
        }
        return vector;
    }
}
