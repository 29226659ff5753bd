package io.monodon.spark;

import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.table.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/// One version of a table. Spark loads a table anew for each query that does not travel in time.
class LanceTable implements SupportsRead, SupportsWrite {
    private final RemoteTable.Description description;
    private final Snapshot snapshot;

    LanceTable(RemoteTable.Description description, Snapshot snapshot) {
        this.description = description;
        this.snapshot = snapshot;
    }

    LanceTable(RemoteTable.Description description) {
        this(description, description.table().open().at(description.version()));
    }

    @Override
    public String name() {
        return description.table().toString();
    }

    @Override
    public String id() {
        return description.table().location();
    }

    @Override
    public String version() {
        return Long.toString(snapshot.version());
    }

    @Override
    public Column[] columns() {
        return SparkTypes.columns(snapshot.describingBlobs().schema().toArrow());
    }

    @Override
    public Map<String, String> properties() {
        var properties = new HashMap<>(description.properties());
        properties.put(TableCatalog.PROP_PROVIDER, "lance");
        return properties;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        description.table().checkReadable();
        return new LanceScanBuilder(description.table(), snapshot.describingBlobs());
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        if (!snapshot.describingBlobs().schema().equals(snapshot.schema())) {
            throw ErrorCode.UNSUPPORTED.error("Spark cannot write to " + name() + ", which has a blob column");
        }
        snapshot.manifest().checkWritable();
        var none = new StagedRows(snapshot.schema(), snapshot.manifest().fileVersion(), List.of());
        return new LanceWrite.Builder(description.table(), none, info.schema(), false);
    }
}
