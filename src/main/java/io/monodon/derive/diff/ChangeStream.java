package io.monodon.derive.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The rows of a feed, read as they are pulled: deletes, then updates, then inserts. An update's two rows are
/// neighbours. Each candidate, which is a row or a matched pair, has a position from which a later stream can go on.
public final class ChangeStream implements BatchStream {
    private static final Map<ChangeType, byte[]> LABELS = Stream.of(ChangeType.values())
            .collect(Collectors.toMap(
                    type -> type, type -> type.name().toLowerCase(Locale.ROOT).getBytes(UTF_8)));

    private final Selection selection;
    private final List<String> shown;
    private final List<String> needed;
    private final Schema schema;
    private final Execution execution;
    private final BatchStream gone;
    private final Suspects suspects;
    private final BatchStream added;
    private final long end;
    private final long[] counts = new long[ChangeType.values().length];
    private long position;
    private long room;

    /// The rows that the current batch is to have.
    private Picks picks = new Picks();

    private final List<byte[]> types = new ArrayList<>();

    /// @param shown some of the selection's columns
    /// @param limit the most rows, but at least 2
    ChangeStream(
            Matching matching, Selection selection, List<String> shown, long start, long limit, Execution execution) {
        this.selection = selection;
        this.shown = shown;
        this.execution = execution;
        needed = selection.withFilter(shown);
        schema = schemaOf(matching.after().schema(shown).getFields());
        long deletes = matching.gone().count();
        long pairs = matching.suspects();
        gone = matching.before().read(matching.gone().skip(start), needed, execution);
        suspects = new Suspects(matching, selection.read(), Math.max(0, start - deletes), execution);
        added = matching.after().read(matching.added().skip(start - deletes - pairs), needed, execution);
        end = deletes + pairs + matching.added().count();
        position = start;
        room = limit;
    }

    /// A row from before a column was added is null there, so every field may be.
    public static Schema schemaOf(List<Field> columns) {
        return new Schema(Stream.concat(columns.stream().map(ChangeStream::nullable), Stream.of(ChangeType.COLUMN))
                .toList());
    }

    private static Field nullable(Field field) {
        return Fields.withNullability(field, true);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    /// Where the rows that are past the limit begin, if there may be any.
    public OptionalLong rest() {
        return position < end ? OptionalLong.of(position) : OptionalLong.empty();
    }

    /// How many rows of a type it has given.
    long count(ChangeType type) {
        return counts[type.ordinal()];
    }

    @Override
    public @Nullable Batch next() {
        while (room > 0 && position < end) {
            Batch rows = unmatched(gone, ChangeType.DELETE);
            rows = rows != null ? rows : matched();
            rows = rows != null ? rows : requireNonNull(unmatched(added, ChangeType.INSERT));
            if (rows.rowCount() > 0) {
                return rows;
            }
            rows.close();
        }
        return null;
    }

    private @Nullable Batch unmatched(BatchStream source, ChangeType type) {
        try (Batch rows = source.next()) {
            if (rows == null) {
                return null;
            }
            BitSet kept = selection.kept(rows, execution);
            int row = kept.nextSetBit(0);
            for (; row >= 0 && room > 0; row = kept.nextSetBit(row + 1)) {
                pick(0, row, type);
            }
            position += row < 0 ? rows.rowCount() : row;
            return picked(List.of(rows));
        }
    }

    /// Compares the columns that may differ, and reads the others only for the rows that do.
    private @Nullable Batch matched() {
        Suspects.Chunk chunk = suspects.next();
        if (chunk == null) {
            return null;
        }
        try (Suspects.Values compared = suspects.read(chunk)) {
            Map<Boolean, List<String>> isSelected =
                    chunk.columns().stream().collect(Collectors.partitioningBy(selection.columns()::contains));
            BitSet updated = compared.differing(requireNonNull(isSelected.get(true)));
            BitSet differing = compared.differing(requireNonNull(isSelected.get(false)));
            differing.or(updated);
            int[] rows = differing.stream().toArray();
            if (chunk.columns().containsAll(needed)) {
                return pairs(compared, rows, rows, updated, chunk);
            }
            try (Suspects.Values whole = suspects.read(new Suspects.Chunk(
                    Arrays.stream(rows).mapToLong(row -> chunk.before()[row]).toArray(),
                    Arrays.stream(rows).mapToLong(row -> chunk.after()[row]).toArray(),
                    needed))) {
                return pairs(whole, IntStream.range(0, rows.length).toArray(), rows, updated, chunk);
            }
        }
    }

    /// @param rows the differing ones, in `values`
    /// @param places the same in the chunk
    private Batch pairs(Suspects.Values values, int[] rows, int[] places, BitSet updated, Suspects.Chunk chunk) {
        BitSet was = selection.kept(values.before(), execution);
        BitSet is = selection.kept(values.after(), execution);
        int passed = chunk.before().length;
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            int wanted = was.get(row) != is.get(row) ? 1 : was.get(row) && updated.get(places[i]) ? 2 : 0;
            if (wanted > room) {
                passed = places[i];
                room = 0;
                break;
            }
            if (wanted > 0 && was.get(row)) {
                pick(0, row, wanted == 1 ? ChangeType.DELETE : ChangeType.UPDATE_BEFORE);
            }
            if (wanted > 0 && is.get(row)) {
                pick(1, row, wanted == 1 ? ChangeType.INSERT : ChangeType.UPDATE_AFTER);
            }
        }
        position += passed;
        return picked(List.of(values.before(), values.after()));
    }

    private void pick(int source, int row, ChangeType type) {
        picks.add(source, row, 1);
        types.add(LABELS.get(type));
        counts[type.ordinal()]++;
        room--;
    }

    private Batch picked(List<Batch> sources) {
        List<Field> fields = schema.getFields();
        Batch rows = Batches.build(
                fields.size(),
                types.size(),
                i -> i == shown.size()
                        ? Vectors.bytes(fields.get(i), types, execution.allocator())
                        : Vectors.gather(
                                fields.get(i),
                                sources.stream()
                                        .map(source -> source.column(shown.get(i)))
                                        .toList(),
                                picks,
                                execution.allocator()));
        picks = new Picks();
        types.clear();
        return rows;
    }

    @Override
    public void close() {
        try (gone;
                added) {
            room = 0;
        }
    }
}
