package io.monodon.tables.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.access.Permit;
import io.monodon.catalog.Locations;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.types.Types;

/// Lance Namespace's Iceberg implementation records a Lance table as an Iceberg table with `table_type=lance`. That
/// makes a real Lance table here, which Iceberg's routes show as an empty table that takes no commits.
@Singleton
record LanceStandIns(Locations locations, LanceDeclarations declarations) {
    /// The property of the Lance tables that were made this way.
    static final String MARK = "monodon.listed-in-iceberg";

    private static final Schema PLACEHOLDER =
            new Schema(Types.NestedField.optional(1, "dummy", Types.StringType.get()));

    static boolean isAskedFor(CreateTableRequest request) {
        return !request.stageCreate()
                && "lance".equalsIgnoreCase(request.properties().get("table_type"));
    }

    static boolean isOne(Entry entry) {
        return entry.kind() == Kind.LANCE_TABLE && entry.properties().containsKey(MARK);
    }

    LoadReply declare(Permit permit, CreateTableRequest request) {
        var properties = new HashMap<>(request.properties());
        properties.put(MARK, "true");
        return describe(declarations.declare(permit, request.location(), properties));
    }

    LoadReply describe(Permit permit) {
        ObjectStore table = locations.open(permit);
        var shown = new HashMap<>(permit.entry().properties());
        shown.remove(MARK);
        TableMetadata blank =
                TableMetadata.newTableMetadata(PLACEHOLDER, PartitionSpec.unpartitioned(), table.location(), Map.of());
        var metadata = new Document.OfTable(TableMetadata.buildFrom(blank)
                .assignUUID(
                        UUID.nameUUIDFromBytes(table.location().getBytes(UTF_8)).toString())
                .removeProperties(blank.properties().keySet())
                .setProperties(shown)
                .build());
        return LoadReply.of(null, metadata.toJson(), table, "");
    }
}
