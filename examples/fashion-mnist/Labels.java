import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/// Puts Fashion-MNIST's labels in the Iceberg table `fashion.labels` with Iceberg's own client, and reads them back.
/// Its argument is the folder of the data set.
@SuppressWarnings("DefaultPackage")
public final class Labels {
    private static final int HEADER_BYTES = 8;
    private static final List<String> NAMES = List.of(
            "T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot");
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "id", Types.IntegerType.get()),
            Types.NestedField.required(2, "label", Types.IntegerType.get()),
            Types.NestedField.required(3, "name", Types.StringType.get()));

    private Labels() {}

    public static void main(String[] arguments) throws IOException {
        try (var catalog = new RESTCatalog()) {
            catalog.setConf(new Configuration());
            catalog.initialize(
                    "monodon",
                    Map.of(
                            "uri", System.getenv("MONODON_URL") + "/iceberg",
                            "header.Authorization", "Bearer " + System.getenv("MONODON_KEY")));
            TableIdentifier name = TableIdentifier.of("fashion", "labels");
            catalog.dropTable(name, true);
            Table table = catalog.createTable(name, SCHEMA);
            append(table, Path.of(arguments[0], "train-labels-idx1-ubyte.gz"));

            var counts = new TreeMap<Object, Integer>();
            try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
                rows.forEach(row -> counts.merge(row.getField("name"), 1, Integer::sum));
            }
            System.out.println("fashion.labels counts " + counts);
        }
    }

    private static void append(Table table, Path labelFile) throws IOException {
        String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
        DataWriter<Record> writer = Parquet.writeData(table.io().newOutputFile(location))
                .forTable(table)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer;
                InputStream labels = new GZIPInputStream(Files.newInputStream(labelFile))) {
            labels.skipNBytes(HEADER_BYTES);
            for (int id = 0, label = labels.read(); label >= 0; id++, label = labels.read()) {
                writer.write(GenericRecord.create(SCHEMA).copy("id", id, "label", label, "name", NAMES.get(label)));
            }
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
    }
}
