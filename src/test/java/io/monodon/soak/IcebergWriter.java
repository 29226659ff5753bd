package io.monodon.soak;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.restassured.response.Response;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types;

/// Writes the table `iceberg` as a streaming engine does, with equality deletes. Iceberg's library makes each snapshot,
/// which is then given the simulated time and sent once, so a conflict with upkeep would fail the test.
final class IcebergWriter {
    private static final Schema SCHEMA =
            new Schema(required(1, "id", Types.IntegerType.get()), required(2, "text", Types.StringType.get()));

    private final SimulatedClock clock;
    private final Sandbox sandbox;
    private final Table table;
    private final Model model;
    private long head;

    IcebergWriter(SimulatedClock clock, Sandbox sandbox, RESTCatalog catalog, Model model) {
        this.clock = clock;
        this.sandbox = sandbox;
        this.model = model;
        table = catalog.createTable(sandbox.identifier("iceberg"), SCHEMA);
        Iceberg.append(
                table,
                model.rows().entrySet().stream()
                        .map(row -> List.of(row.getKey(), row.getValue()))
                        .toList());
        head = table.currentSnapshot().snapshotId();
    }

    void write(int count, Latencies latencies) throws IOException {
        for (Model.Write write : model.next(count)) {
            List<List<?>> row = List.of(List.of(write.id(), write.text()));
            PendingUpdate<Snapshot> change = switch (write.kind()) {
                case APPEND -> table.newFastAppend().appendFile(Iceberg.write(table, row));
                case DELETE -> table.newRowDelta().addDeletes(deletion(write.id()));
                case UPDATE, UPSERT ->
                    table.newRowDelta().addDeletes(deletion(write.id())).addRows(Iceberg.write(table, row));
            };
            commit(change.apply(), latencies);
        }
    }

    private DeleteFile deletion(int id) throws IOException {
        Schema key = SCHEMA.select("id");
        var writer = new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {1})
                .equalityDeleteRowSchema(key)
                .build()
                .newEqualityDeleteWriter(
                        OutputFileFactory.builderFor(table, 1, 1).build().newOutputFile(), table.spec(), null);
        try (writer) {
            writer.write(GenericRecord.create(key).copy("id", id));
        }
        return writer.toDeleteFile();
    }

    private void commit(Snapshot snapshot, Latencies latencies) throws IOException {
        var json = (ObjectNode) new ObjectMapper().readTree(SnapshotParser.toJson(snapshot));
        json.put("timestamp-ms", clock.now().toEpochMilli());
        var request = new UpdateTableRequest(
                List.of(new UpdateRequirement.AssertRefSnapshotID("main", head)),
                List.of(
                        new MetadataUpdate.AddSnapshot(SnapshotParser.fromJson(json.toString())),
                        Iceberg.setMain(snapshot)));
        long start = System.nanoTime();
        Response reply = Sandbox.post(sandbox.server().request(), sandbox.icebergPath("tables/iceberg"), request);
        latencies.add("iceberg write", (System.nanoTime() - start) / 1e6);
        assertThat(reply.statusCode()).as(reply::asString).isEqualTo(200);
        head = reply.as(JsonNode.class).at("/metadata/current-snapshot-id").asLong();
    }

    void check() {
        table.refresh();
        assertThat(Iceberg.read(table).stream().collect(Collectors.toMap(List::getFirst, List::getLast)))
                .isEqualTo(model.rows());
    }
}
