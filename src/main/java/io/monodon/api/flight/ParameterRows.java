package io.monodon.api.flight;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.json.JsonRows;
import io.monodon.arrow.value.Kind;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.sql.catalog.SqlTypes;
import io.monodon.sql.text.Parameter;
import io.monodon.sql.text.Parameters;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// Reads parameters from Arrow rows.
final class ParameterRows {
    private static final int MOST_ROWS = 1000;

    /// Of the values once they are decompressed, and their dictionaries are looked up.
    private static final int MOST_BYTES = FlightService.LARGEST_MESSAGE;

    private static final ObjectMapper JSON = new ObjectMapper();

    private ParameterRows() {}

    /// The names of a statement's parameters in the order of their columns: by number, or else as they first appear.
    static List<String> namesIn(String query) {
        List<String> names = Parameters.namesIn(new Tokens(SqlText.of(query))).values().stream()
                .distinct()
                .toList();
        return names.stream().allMatch(ParameterRows::isNumber)
                ? names.stream()
                        .sorted(Comparator.comparingInt(Integer::parseInt))
                        .toList()
                : names;
    }

    private static boolean isNumber(String name) {
        return name.matches("\\d{1,9}");
    }

    /// One set of values for each row, and at least one.
    static List<Parameters> read(byte[] stream, String query, Execution execution) {
        var runs = new ArrayList<Parameters>();
        try (BatchStream rows = Ipc.read(new ByteArrayInputStream(stream), execution.allocator())) {
            List<Field> fields = rows.schema().getFields();
            if (fields.isEmpty()) {
                return List.of(Parameters.NONE);
            }
            List<String> names = bind(fields.stream().map(Field::getName).toList(), namesIn(query));
            var named = new Schema(IntStream.range(0, fields.size())
                    .mapToObj(i -> Fields.named(fields.get(i), names.get(i)))
                    .toList());
            for (JsonNode row : toJson(rows, named)) {
                runs.add(new Parameters(named.getFields().stream()
                        .collect(Collectors.toMap(
                                Field::getName, field -> parameter(row.path(field.getName()), field)))));
            }
        }
        if (runs.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("The parameters have no row");
        }
        return runs;
    }

    /// The parameter that each column gives. Columns count by name if they have the statement's, and else by position.
    private static List<String> bind(List<String> columns, List<String> wanted) {
        if (columns.size() != wanted.size()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The statement has %d parameters, but %d are given".formatted(wanted.size(), columns.size()));
        }
        if (Set.copyOf(columns).equals(Set.copyOf(wanted)) && !wanted.stream().allMatch(ParameterRows::isNumber)) {
            return columns;
        }
        if (wanted.stream().allMatch(ParameterRows::isNumber)
                || columns.stream().allMatch(name -> name.matches("\\d*"))) {
            return wanted;
        }
        throw ErrorCode.INVALID_INPUT.error(
                "The statement's parameters are %s, but %s are given".formatted(wanted, columns));
    }

    private static JsonNode toJson(BatchStream rows, Schema named) {
        var seen = new long[2];
        Supplier<@Nullable Batch> bounded = () -> {
            Batch batch = rows.next();
            if (batch != null
                    && ((seen[0] += batch.rowCount()) > MOST_ROWS || (seen[1] += weight(batch)) > MOST_BYTES)) {
                batch.close();
                throw ErrorCode.LIMIT_EXCEEDED.error("The parameters pass the limit of " + MOST_ROWS
                        + " rows, or of 4 MiB. Load more rows as an upload");
            }
            return batch;
        };
        return Uncheck.get(() -> {
            var text = new ByteArrayOutputStream();
            try (JsonGenerator json = JSON.createGenerator(text)) {
                json.writeStartArray();
                JsonRows.write(Batches.stream(named, bounded, () -> {}), json);
                json.writeEndArray();
            }
            return JSON.readTree(text.toByteArray());
        });
    }

    private static long weight(Batch batch) {
        return batch.byteSize()
                + batch.columns().stream().mapToLong(ParameterRows::count).sum();
    }

    /// Nulls take no bytes in Arrow, but do in JSON.
    private static long count(FieldVector values) {
        return values.getValueCount()
                + values.getChildrenFromFields().stream()
                        .mapToLong(ParameterRows::count)
                        .sum();
    }

    private static Parameter parameter(JsonNode value, Field field) {
        ArrowType type = field.getType();
        if (type instanceof ArrowType.Null || type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8) {
            return new Parameter(value, null);
        }
        if (type instanceof ArrowType.Duration && value.isTextual()) {
            return new Parameter(
                    JSON.getNodeFactory()
                            .textNode(Duration.parse(value.textValue()).dividedBy(Duration.ofNanos(1000))
                                    + " microseconds"),
                    "INTERVAL");
        }
        field.getChildren().forEach(ParameterRows::checkMember);
        return new Parameter(value, SqlTypes.nameOf(field));
    }

    /// JSON would turn these into other values.
    private static void checkMember(Field member) {
        Kind kind = Kind.of(member);
        if (kind == Kind.BINARY
                || kind == Kind.DURATION
                || (member.getName().equals("entries") && kind == Kind.STRUCT)) {
            throw ErrorCode.UNSUPPORTED.error(
                    "A parameter cannot be a map, or a list or struct that holds bytes or durations");
        }
        member.getChildren().forEach(ParameterRows::checkMember);
    }
}
