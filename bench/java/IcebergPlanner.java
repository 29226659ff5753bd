import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/// Iceberg's Java client, which has a server plan its scans. The arguments are the catalog's properties, as
/// `name=value`.
final class IcebergPlanner extends Side {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "day", Types.IntegerType.get()));
    private static final int FILES_A_DAY = 100;

    private final RESTCatalog catalog = new RESTCatalog();

    static void main(String[] arguments) throws Exception {
        var planner = new IcebergPlanner();
        planner.catalog.initialize("planner", IcebergReference.properties(arguments));
        planner.serve();
    }

    @Override
    Callable<Answer> prepare(JsonNode call) {
        TableIdentifier table = TableIdentifier.of("plans", call.get("table").asText());
        return () -> call.has("days")
                ? create(table, call.get("days").asInt())
                : plan(table, call.get("before").asInt());
    }

    /// Each day is a commit and a manifest. Planning reads no data file, so none is written.
    private Answer create(TableIdentifier name, int days) {
        PartitionSpec byDay = PartitionSpec.builderFor(SCHEMA).identity("day").build();
        Table table = catalog.createTable(name, SCHEMA, byDay, Map.of());
        for (int day = 0; day < days; day++) {
            AppendFiles append = table.newFastAppend();
            for (int file = 0; file < FILES_A_DAY; file++) {
                append.appendFile(DataFiles.builder(table.spec())
                        .withPath("%s/data/%d-%d.parquet".formatted(table.location(), day, file))
                        .withPartitionPath("day=" + day)
                        .withFileSizeInBytes(1 << 20)
                        .withRecordCount(1000)
                        .build());
            }
            append.commit();
        }
        return new Answer();
    }

    private Answer plan(TableIdentifier name, int before) throws IOException {
        var answer = new Answer();
        try (CloseableIterable<FileScanTask> tasks = catalog.loadTable(name)
                .newScan()
                .filter(Expressions.lessThan("day", before))
                .planFiles()) {
            tasks.forEach(_ -> answer.rows++);
        }
        return answer;
    }
}
