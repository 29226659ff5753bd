package io.monodon.transfer;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.json.JsonValues;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The records of a JSON Lines file, or of a file that is one JSON array.
final class JsonInput implements AutoCloseable {
    /// Python writes `NaN` and `Infinity` bare. Numbers stay as they were written until their column's type is known.
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION, StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final long LONGEST_RECORD = 64 << 20;

    private final Upload file;
    private final ColumnNaming naming;
    private final JsonParser parser;
    private final ObjectReader reader;
    private int line = 1;
    private long start;

    private JsonInput(Upload file, ColumnNaming naming, boolean decimals) {
        this.naming = naming;
        this.file = file;
        reader = decimals ? JSON.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS) : JSON.reader();
        parser = file.reading(() -> "", () -> new JsonParserDelegate(JSON.createParser(file.open())) {
            @Override
            public JsonToken nextToken() throws IOException {
                checkLength();
                return super.nextToken();
            }
        });
    }

    /// The columns that hold every record of the files, which takes a pass over them.
    static Schema infer(List<Upload> files, ColumnNaming naming, VectorColumns vectors, Cancellation cancellation) {
        var shape = new JsonShape();
        for (Upload file : files) {
            try (var input = new JsonInput(file, naming, false)) {
                while (input.next(record -> {
                            shape.add(record);
                            return record;
                        })
                        != null) {
                    cancellation.check();
                }
            }
        }
        List<Field> columns = shape.columns(vectors);
        if (columns.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error(
                    files.getFirst().name() + " has no record with a key, so there are no columns");
        }
        return new Schema(columns);
    }

    static BatchStream read(Upload file, ColumnNaming naming, Schema schema, Execution execution) {
        ObjectNode folders = file.reading(() -> "", () -> Partitions.values(file, schema));
        JsonValues.Decoder members = JsonValues.ofRows(schema.getFields());
        List<String> vectors = schema.getFields().stream()
                .filter(field -> field.getType() instanceof ArrowType.FixedSizeList)
                .map(Field::getName)
                .toList();
        JsonValues.Decoder rows = record -> {
            vectors.stream()
                    .filter(name ->
                            record.path(name).isArray() && record.path(name).isEmpty())
                    .forEach(((ObjectNode) record)::putNull);
            folders.forEachEntry(((ObjectNode) record)::putIfAbsent);
            return members.decode(record);
        };
        var input = new JsonInput(file, naming, schema.getFields().stream().anyMatch(JsonInput::hasDecimals));

        return RowBatches.of(schema, () -> (List<?>) input.next(rows), input::close, execution);
    }

    private static boolean hasDecimals(Field field) {
        return field.getType() instanceof ArrowType.Decimal
                || field.getChildren().stream().anyMatch(JsonInput::hasDecimals);
    }

    /// What `use` makes of the next record, or null after the last.
    private @Nullable Object next(JsonValues.Decoder use) {
        return file.<@Nullable Object>reading(() -> ", line " + line, () -> {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getParent().inRoot())) {
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            line = parser.currentTokenLocation().getLineNr();
            start = offset();
            if (token != JsonToken.START_OBJECT) {
                throw ErrorCode.INVALID_INPUT.error("A record must be a JSON object");
            }
            JsonNode record = reader.readTree(parser);
            if (start <= 1 && file.name().endsWith(".json") && isByColumn(record)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "It holds columns by row number, as pandas writes by default; write it with orient='records'");
            }
            return use.decode(named(record));
        });
    }

    private JsonNode named(JsonNode record) {
        if (record.propertyStream().allMatch(member -> naming.keeps(member.getKey()))) {
            return record;
        }
        List<Map.Entry<String, JsonNode>> members = List.copyOf(record.properties());
        List<@Nullable String> names =
                naming.of(members.stream().map(Map.Entry::getKey).toList());
        ObjectNode named = JSON.createObjectNode();
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i) != null) {
                named.set(names.get(i), members.get(i).getValue());
            }
        }
        return named;
    }

    private static boolean isByColumn(JsonNode record) {
        return !record.isEmpty()
                && record.valueStream()
                        .allMatch(column -> column.isObject()
                                && !column.isEmpty()
                                && column.propertyStream()
                                        .allMatch(cell -> cell.getKey().matches("\\d+")));
    }

    private void checkLength() {
        if (offset() - start > LONGEST_RECORD) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The record is over the limit of " + (LONGEST_RECORD >> 20) + " MiB");
        }
    }

    /// The parser counts bytes in UTF-8 and characters in other encodings.
    private long offset() {
        JsonLocation at = parser.currentLocation();
        return Math.max(at.getByteOffset(), at.getCharOffset());
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
