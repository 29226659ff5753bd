package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.Execution;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.SystemColumns;
import io.monodon.sql.pool.ServerFunction;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.sql.wire.Execute;
import io.monodon.tables.read.LanceSnapshot;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Gives `JOIN table NEAREST k BY DISTANCE distance(…)` to the table's search, many vectors at a time.
record NearestJoin(Neighbours search, int count) implements ServerFunction {
    /// Those of a whole chunk of rows are held at once.
    private static final int MOST_NEIGHBOURS = 500;

    private static final Field ADDRESS = Field.nullable(SystemColumns.ROW_ADDRESS, Types.UNSIGNED_BIGINT.getType());

    /// Makes it a lateral join to the rows whose addresses the search gives. DuckDB runs any other form by itself.
    static void rewrite(OwnFunctions.Distance distance, SqlText vector, ParsedQuery query, Session session) {
        JsonNode join = distance.call().parent();
        TableUse table = distance.column().use();
        int count = join.path("nearest_count").asInt();
        if (!join.path("ranking_expression").equals(distance.call().node())
                || !join.path("nearest_order_type").asText().equals("ASCENDING")
                || count > MOST_NEIGHBOURS
                || table.source == null
                || table.reference.node().has("sample")
                || !query.tokens.get(table.name.from() - 1).is("JOIN")
                || !query.tokens.get(distance.range().from() - 1).is("DISTANCE")) {
            return;
        }
        LanceSnapshot lance = distance.column().searchable().orElseThrow();
        var search = new Neighbours(
                lance,
                distance.column().path(),
                distance.metric(),
                !join.path("nearest_approx").asBoolean());
        List<Field> own = table.source.schema().getFields();
        List<Field> system = own.subList(lance.schema().getFields().size(), own.size());
        boolean named = system.stream().anyMatch(field -> field.getName().equals(ADDRESS.getName()));
        String rows = session.inputs()
                .add(new TableSource(
                        lance,
                        named
                                ? system
                                : Stream.concat(system.stream(), Stream.of(ADDRESS))
                                        .toList()));
        int function = session.inputs().add(new NearestJoin(search, count));
        table.source.choose(
                _ -> new long[0],
                _ -> "Search in batches: k=" + count + (search.exact() ? ", exact" : "")
                        + "\nScan: the named columns of all rows");
        query.edits.replace(
                new Tokens.Range(table.name.from(), distance.range().to()),
                "LATERAL (SELECT \"near.rows\".*" + (named ? "" : " EXCLUDE (_rowaddr)") + " FROM unnest("
                        + Execute.NEAREST_FUNCTION + "(CAST(",
                vector,
                " AS FLOAT[]), " + function + ")) AS \"near.found\"(address) JOIN " + rows
                        + " AS \"near.rows\" ON \"near.rows\"._rowaddr = \"near.found\".address) AS "
                        + Tokens.quote(table.alias()) + " ON true");
    }

    @Override
    public Field result() {
        return Types.list(ADDRESS);
    }

    @Override
    public FieldVector apply(List<byte @Nullable []> arguments, Execution execution) {
        List<float[]> vectors = arguments.stream()
                .filter(Objects::nonNull)
                .map(bytes -> MemorySegment.ofArray(bytes).toArray(ValueLayout.JAVA_FLOAT_UNALIGNED))
                .toList();
        Iterator<Neighbours.Found> found = vectors.stream()
                .gather(Gatherers.windowFixed(Math.min(Nearest.MAX_VECTORS, Nearest.MAX_RESULTS / count)))
                .flatMap(some -> search.find(some, count, null, execution).stream())
                .iterator();
        var rows = new ArrayList<@Nullable Object>();
        for (byte[] argument : arguments) {
            rows.add(
                    argument == null
                            ? null
                            : Arrays.stream(found.next().addresses()).boxed().toList());
        }
        return ValueWriter.vector(result(), rows, execution.allocator());
    }
}
