package io.monodon.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRefType;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;

/// Iceberg's own Java client against a [Server], with real Parquet files.
public final class Iceberg {
    private Iceberg() {}

    public static RESTCatalog connect(Server server) {
        return connect(server, Map.of());
    }

    public static RESTCatalog connect(Server server, Map<String, String> settings) {
        var all = new HashMap<>(settings(server));
        all.putAll(settings);
        var catalog = new RESTCatalog();
        catalog.setConf(new Configuration());
        catalog.initialize("monodon", all);
        return catalog;
    }

    /// All that a client needs to be told.
    public static Map<String, String> settings(Server server) {
        return Map.of("uri", server.url() + "/iceberg", "header.Authorization", "Bearer " + server.key());
    }

    /// Appends rows to an unpartitioned table as one file. A row is its values in the schema's order.
    public static void append(Table table, List<? extends List<?>> rows) {
        table.newAppend().appendFile(write(table, rows)).commit();
    }

    /// Writes rows as a Parquet file of the table, without committing it.
    public static DataFile write(Table table, List<? extends List<?>> rows) {
        OutputFile file =
                table.io().newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
        try {
            DataWriter<Record> writer = Parquet.writeData(file)
                    .forTable(table)
                    .createWriterFunc(GenericParquetWriter::create)
                    .build();
            try (writer) {
                for (List<?> row : rows) {
                    Record record = GenericRecord.create(table.schema());
                    IntStream.range(0, row.size()).forEach(i -> record.set(i, row.get(i)));
                    writer.write(record);
                }
            }
            return writer.toDataFile();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The update that makes a snapshot the head of the main branch.
    public static MetadataUpdate setMain(Snapshot snapshot) {
        return new MetadataUpdate.SetSnapshotRef(
                "main", snapshot.snapshotId(), SnapshotRefType.BRANCH, null, null, null);
    }

    /// Every row of the table's current snapshot, in no set order.
    public static List<List<Object>> read(Table table) {
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            var rows = new ArrayList<List<Object>>();
            records.forEach(record -> rows.add(
                    IntStream.range(0, record.size()).mapToObj(record::get).toList()));
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
