import com.fasterxml.jackson.databind.JsonNode;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.duckdb.DuckDBConnection;

/// Parquet files in a folder, written with the given options and read by DuckDB. Rows are taken by their ascending
/// `id`, so that the statistics of row groups can rule most of them out.
final class Parquet extends Side {
    private final BufferAllocator allocator = new RootAllocator();
    private final DuckDBConnection database = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    private final Statement sql = database.createStatement();
    private final String folder;
    private final String options;
    private long rows;

    private Parquet(String folder, String options) throws SQLException {
        this.folder = folder;
        this.options = options;
        sql.execute("SET parquet_metadata_cache = true");
    }

    static void main(String[] arguments) throws Exception {
        new Parquet(arguments[0], arguments[1]).serve();
    }

    @Override
    Callable<Answer> prepare(JsonNode call) {
        return () -> call.has("file") ? write(Path.of(call.get("file").asText())) : take(call);
    }

    private Answer write(Path file) throws Exception {
        try (var stream = ArrowArrayStream.allocateNew(allocator)) {
            Data.exportArrayStream(allocator, new ArrowStreamReader(FileChannel.open(file), allocator), stream);
            database.registerArrowStream("from" + rows, stream);
            rows += sql.executeUpdate(
                    "COPY (FROM from%d) TO '%s/%d.parquet' (%s)".formatted(rows, folder, rows, options));
            return Answer.ofRows(rows);
        }
    }

    private Answer take(JsonNode call) throws SQLException {
        var answer = new Answer();
        try (ResultSet found = sql.executeQuery("SELECT %s FROM '%s/*.parquet' WHERE id IN (%s)"
                .formatted(
                        String.join(",", texts(call.get("columns"))),
                        folder,
                        String.join(",", texts(call.get("offsets")))))) {
            for (; found.next(); answer.rows++) {
                answer.values.add(found.getInt("id"));
            }
        }
        return answer;
    }
}
