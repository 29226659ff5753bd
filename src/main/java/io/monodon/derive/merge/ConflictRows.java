package io.monodon.derive.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.json.JsonRows;
import io.monodon.arrow.value.Kind;
import io.monodon.base.Execution;
import io.monodon.derive.diff.Matching;
import io.monodon.derive.diff.VersionRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/// Shows which rows are in conflict, by their id and their first short values.
///
/// @param matching of the base and the branch
record ConflictRows(RowMerge.Side branch, Matching matching, Execution execution) {
    private static final int MOST_COLUMNS = 16;
    private static final int LONGEST_TEXT = 200;
    private static final ObjectMapper JSON = new ObjectMapper();

    /// @param address in the base, or for two inserts on the branch
    record Found(MergeReport.Edit main, MergeReport.Edit branch, long address) {}

    List<MergeReport.Conflict> describe(List<Found> conflicts) {
        List<String> columns = Stream.concat(
                        branch.diff().rowId().stream(),
                        matching.after().schema(branch.columns()).getFields().stream()
                                .filter(field -> !EnumSet.of(Kind.LIST, Kind.STRUCT, Kind.BINARY)
                                        .contains(Kind.of(field))))
                .map(Field::getName)
                .limit(MOST_COLUMNS)
                .toList();
        var described = new ArrayList<MergeReport.Conflict>();
        for (boolean inserts : List.of(false, true)) {
            List<Found> some = conflicts.stream()
                    .filter(found -> (found.branch == MergeReport.Edit.INSERT) == inserts)
                    .toList();
            Iterator<JsonNode> rows = read(inserts ? matching.after() : matching.before(), some, columns);
            some.forEach(
                    found -> described.add(new MergeReport.Conflict(found.main, found.branch, shortened(rows.next()))));
        }
        return described;
    }

    private Iterator<JsonNode> read(VersionRows version, List<Found> some, List<String> columns) {
        Batch batch = version.take(some.stream().mapToLong(Found::address).toArray(), columns, execution);
        try (BatchStream rows = Batches.stream(version.schema(columns), List.of(batch))) {
            var json = new TokenBuffer(JSON, false);
            json.writeStartArray();
            JsonRows.write(rows, json);
            json.writeEndArray();
            return JSON.<JsonNode>readTree(json.asParser()).elements();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The catalog cannot store the character 0.
    private static JsonNode shortened(JsonNode row) {
        ObjectNode shown = JSON.createObjectNode();
        row.forEachEntry((name, value) -> shown.set(
                name,
                value.isTextual()
                        ? shown.textNode(value.textValue()
                                .replace('\0', ' ')
                                .codePoints()
                                .limit(LONGEST_TEXT)
                                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                                .toString())
                        : value));
        return shown;
    }
}
