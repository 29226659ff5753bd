package io.monodon.spark;

import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.view.RefreshOrder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.spark.SparkContext;

/// Opens a view's Iceberg source as the caller, through the Iceberg runtime that Spark has. Nothing else here needs it.
final class IcebergSources {
    private IcebergSources() {}

    /// The source's current snapshot.
    static DerivedWork.Source open(Client connection, RefreshOrder order) {
        var name = TableIdentifier.of(order.source().toArray(String[]::new));
        TableMetadata metadata =
                load(connection, name, table -> table.operations().current());
        String uuid = metadata.uuid();
        var files = new RenewedFileIo(Renewals.offer(
                List.of(connection, name, uuid),
                () -> load(connection, name, now -> {
                    if (!uuid.equals(now.operations().current().uuid())) {
                        throw ErrorCode.TABLE_NOT_FOUND.error("The name " + name + " now belongs to another table");
                    }
                    return RenewedFileIo.storageSettings(now.io());
                })));
        var places = LocationProviders.locationsFor(metadata.location(), Map.of());
        var table = new BaseTable(new StaticTableOperations(metadata, files, places), name.toString());
        var version = new IcebergVersion(SerializableTable.copyOf(table), order.icebergFolders(), null);
        return () -> version;
    }

    private static <R> R load(Client connection, TableIdentifier name, Function<BaseTable, R> use) {
        Map<String, String> settings = Map.of(
                "uri",
                connection.url() + "/iceberg",
                "rest.auth.type",
                "oauth2",
                "oauth2-server-uri",
                connection.url() + "/iceberg/v1/oauth/tokens",
                "token",
                connection.key(),
                "token-refresh-enabled",
                "false",
                "header.X-Iceberg-Access-Delegation",
                "vended-credentials");
        try (var catalog = (RESTCatalog) CatalogUtil.loadCatalog(
                RESTCatalog.class.getName(),
                "monodon",
                settings,
                SparkContext.getOrCreate().hadoopConfiguration())) {
            return use.apply((BaseTable) catalog.loadTable(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
