package io.monodon.sql.write;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.schema.Conform;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Reads the rows of a [ChangeQuery], a batch at a time.
final class Changes implements AutoCloseable {
    /// The rows of a batch to which one clause applies.
    ///
    /// @param rows their numbers in the batch
    /// @param values theirs, in the table's own types
    record Part(ChangeQuery.Verb verb, int[] rows, List<Slots> places, Schema schema, Batch values) {}

    private final ChangeQuery query;
    private final BatchStream rows;
    private final Execution execution;
    private List<Object> lastPlace = List.of();

    Changes(ChangeQuery query, BatchStream rows, Execution execution) {
        this.query = query;
        this.execution = execution;
        this.rows = rows;
        if (rows.schema().getFields().size() != query.firstValue(query.clauses().size())) {
            rows.close();
            throw ErrorCode.INVALID_INPUT.error("Each column must be given one value");
        }
    }

    /// Lends the parts of the next batch, and returns whether there was one.
    boolean next(Consumer<Part> action) {
        execution.cancellation().check();
        try (Batch batch = rows.next()) {
            if (batch == null) {
                return false;
            }
            List<Slots> columns = batch.slots();
            List<Slots> places = columns.subList(0, query.placeColumns());
            Slots numbers = columns.get(query.placeColumns());
            List<IntStream.Builder> byClause = Stream.generate(IntStream::builder)
                    .limit(query.clauses().size())
                    .toList();
            for (int row = 0; row < batch.rowCount(); row++) {
                if (!numbers.isNull(row) && isFirstMatch(places, row)) {
                    byClause.get((int) numbers.integer(row)).add(row);
                }
            }
            for (int number = 0; number < byClause.size(); number++) {
                ChangeQuery.Clause clause = query.clauses().get(number);
                int[] chosen = byClause.get(number).build().toArray();
                if (chosen.length > 0) {
                    Schema schema = TargetColumns.schemaOf(clause.values());
                    try (Batch values = values(batch, query.firstValue(number), chosen, schema)) {
                        action.accept(new Part(clause.verb(), chosen, places, schema, values));
                    }
                }
            }
            return true;
        }
    }

    private boolean isFirstMatch(List<Slots> places, int row) {
        if (places.getFirst().isNull(row)) {
            return true;
        }
        List<Object> place = places.size() == 1
                ? List.of(places.getFirst().integer(row))
                : List.of(places.getFirst().text(row), places.getLast().integer(row));
        boolean first = !place.equals(lastPlace);
        if (!first && !query.repeats()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A row of the table is matched more than once, so it would be changed twice; nothing was changed");
        }
        lastPlace = place;
        return first;
    }

    private Batch values(Batch batch, int first, int[] chosen, Schema wanted) {
        List<Field> fields = IntStream.range(0, wanted.getFields().size())
                .mapToObj(i -> Fields.named(
                        batch.column(first + i).getField(),
                        wanted.getFields().get(i).getName()))
                .toList();
        Batch taken = Batches.build(
                fields.size(),
                chosen.length,
                i -> Vectors.take(batch.column(first + i), chosen, execution.allocator()));
        try (BatchStream fitted =
                Conform.to(wanted, Batches.stream(new Schema(fields), List.of(taken)), execution.allocator())) {
            return requireNonNull(fitted.next());
        }
    }

    @Override
    public void close() {
        rows.close();
    }
}
