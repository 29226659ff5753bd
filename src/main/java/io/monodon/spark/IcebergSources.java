package io.monodon.spark;

import io.monodon.derived.IcebergVersion;
import io.monodon.derived.RefreshOrder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.spark.SparkContext;

/// Opens a view's Iceberg source as the caller, through the Iceberg runtime that Spark has. Nothing else here needs it.
final class IcebergSources {
    private IcebergSources() {}

    /// Lends the source's current snapshot.
    static <R> R with(Connection connection, RefreshOrder order, Function<DerivedWork.Source, R> action) {
        Map<String, String> settings = Map.of(
                "uri",
                connection.uri() + "/iceberg",
                "rest.auth.type",
                "oauth2",
                "oauth2-server-uri",
                connection.uri() + "/iceberg/v1/oauth/tokens",
                "token",
                connection.token(),
                "token-refresh-enabled",
                "false",
                "header.X-Iceberg-Access-Delegation",
                "vended-credentials");
        try (var catalog = (RESTCatalog) CatalogUtil.loadCatalog(
                RESTCatalog.class.getName(),
                "monodon",
                settings,
                SparkContext.getOrCreate().hadoopConfiguration())) {
            Table table = catalog.loadTable(TableIdentifier.of(order.source().toArray(String[]::new)));
            var version = new IcebergVersion(SerializableTable.copyOf(table), order.icebergFolders(), null);
            return action.apply(() -> version);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
