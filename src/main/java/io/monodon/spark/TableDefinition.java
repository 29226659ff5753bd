package io.monodon.spark;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.types.StructField;

/// What a `CREATE TABLE` or `REPLACE TABLE` asks for.
record TableDefinition(Schema schema, Map<String, String> properties) {
    /// `saveAsTable` names Parquet unless it is told otherwise.
    private static final Set<String> PROVIDERS = Set.of("lance", "parquet");

    static TableDefinition of(TableInfo info) {
        Map<String, String> properties = NamespaceCatalog.withoutOwner(info.properties());
        String provider = properties.remove(TableCatalog.PROP_PROVIDER);
        if (provider != null && !PROVIDERS.contains(provider.toLowerCase(Locale.ROOT))) {
            throw ErrorCode.UNSUPPORTED.error("This catalog holds Lance tables, not " + provider);
        }
        if (info.partitions().length > 0
                || info.constraints().length > 0
                || properties.containsKey(TableCatalog.PROP_LOCATION)) {
            throw ErrorCode.UNSUPPORTED.error("A Lance table takes no partitions, constraints or location");
        }
        var fields = new ArrayList<Field>();
        for (StructField column : info.schema().fields()) {
            Field field = ArrowTypes.of(column);
            String size = properties.remove(column.name() + "." + SparkTypes.VECTOR_SIZE);
            if (size == null && column.metadata().contains(SparkTypes.VECTOR_SIZE)) {
                size = Long.toString(column.metadata().getLong(SparkTypes.VECTOR_SIZE));
            }
            fields.add(size == null ? field : asVector(field, size));
        }
        for (String key : properties.keySet()) {
            if (key.endsWith(SparkTypes.VECTOR_SIZE)) {
                throw ErrorCode.INVALID_INPUT.error("The property '" + key + "' names no column");
            }
        }
        return new TableDefinition(new Schema(fields), properties);
    }

    private static Field asVector(Field field, String size) {
        if (!(field.getType() instanceof ArrowType.List) || !size.matches("[1-9]\\d{0,8}")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Column '%s' cannot be a vector of size '%s': that takes an array and a positive integer"
                            .formatted(field.getName(), size));
        }
        return Fields.withType(field, new ArrowType.FixedSizeList(Integer.parseInt(size)));
    }
}
