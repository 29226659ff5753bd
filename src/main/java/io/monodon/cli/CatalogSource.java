package io.monodon.cli;

import static java.util.Objects.requireNonNull;

import io.monodon.model.Kind;
import io.monodon.model.Name;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.view.BaseView;

/// Another Iceberg REST catalog, which is only read.
final class CatalogSource implements AutoCloseable {
    private final SessionCatalog.SessionContext session = SessionCatalog.SessionContext.createEmpty();

    /// No file is opened, so whichever storage client the source asks for is not needed.
    private final RESTSessionCatalog catalog = new RESTSessionCatalog(
            settings -> HTTPClient.builder(settings)
                    .uri(settings.get(CatalogProperties.URI))
                    .withHeaders(RESTUtil.configHeaders(settings))
                    .build(),
            (_, _) -> new InMemoryFileIO());

    CatalogSource(String url, Map<String, String> properties) {
        var settings = new HashMap<>(Map.of(CatalogProperties.URI, url, "snapshot-loading-mode", "refs"));
        Optional.ofNullable(System.getenv("MONODON_SOURCE_TOKEN")).ifPresent(token -> settings.put("token", token));
        Optional.ofNullable(System.getenv("MONODON_SOURCE_CREDENTIAL"))
                .ifPresent(secret -> settings.put("credential", secret));
        settings.putAll(properties);
        catalog.initialize("source", settings);
    }

    /// Everything in the catalog, named as it will be below `into`.
    List<MigrationItem> items(Name into) {
        var items = new ArrayList<MigrationItem>();
        if (!into.isRoot()) {
            items.add(new MigrationItem.OfNamespace(into, Map.of()));
        }
        collect(Namespace.empty(), into, items);
        return items;
    }

    private void collect(Namespace parent, Name into, List<MigrationItem> items) {
        for (Namespace namespace : catalog.listNamespaces(session, parent)) {
            // A catalog without nesting may ignore the parent, and list the top level again.
            if (namespace.length() <= parent.length()) {
                continue;
            }
            Name name = into.resolve(Name.of(namespace.levels()));
            items.add(new MigrationItem.OfNamespace(name, catalog.loadNamespaceMetadata(session, namespace)));
            for (TableIdentifier table : catalog.listTables(session, namespace)) {
                items.add(new MigrationItem.OfFiles(
                        name.child(table.name()), Kind.ICEBERG_TABLE, () -> tableFile(table)));
            }
            for (TableIdentifier view : catalog.listViews(session, namespace)) {
                items.add(new MigrationItem.OfFiles(name.child(view.name()), Kind.ICEBERG_VIEW, () -> viewFile(view)));
            }
            collect(namespace, into, items);
        }
    }

    private String tableFile(TableIdentifier table) {
        return requireNonNull(
                TableUtil.metadataFileLocation(catalog.loadTable(session, table)), "the source names no metadata file");
    }

    private String viewFile(TableIdentifier view) {
        return ((BaseView) catalog.loadView(session, view))
                .operations()
                .current()
                .metadataFileLocation();
    }

    @Override
    public void close() throws IOException {
        catalog.close();
    }
}
