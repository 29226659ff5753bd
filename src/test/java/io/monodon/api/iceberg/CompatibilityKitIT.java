package io.monodon.api.iceberg;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Iceberg's REST Compatibility Kit, with every optional feature on. The kit is configured by system properties.
class CompatibilityKitIT {
    private static final String WAREHOUSE = "kit";

    private static Server server;
    private static Properties original;

    @BeforeAll
    static void startServer() throws IOException {
        // The kit's views ask for temporary folders as their locations.
        server = Server.start(Map.of("MONODON_STORAGE_KIT_LOCATION", System.getProperty("java.io.tmpdir")));
        try (RESTCatalog catalog = Iceberg.connect(server)) {
            catalog.createNamespace(Namespace.of(WAREHOUSE));
        }
        original = (Properties) System.getProperties().clone();
        System.getProperties().putAll(Iceberg.settings(server));
        System.setProperty("warehouse", WAREHOUSE);
        System.setProperty("rck.local", "false");
        Stream.of(
                        "requires-namespace-create",
                        "supports-serverside-retry",
                        "supports-names-with-dot",
                        "supports-variant")
                .forEach(feature -> System.setProperty("rck." + feature, "true"));
    }

    @AfterAll
    static void stopServer() {
        System.setProperties(original);
        server.close();
    }

    /// The kit's own clean-up misses nested namespaces and some of the names that its tests use.
    private static void empty(RESTCatalog catalog, Namespace parent) {
        for (Namespace namespace : catalog.listNamespaces(parent)) {
            empty(catalog, namespace);
            catalog.listTables(namespace).forEach(table -> catalog.dropTable(table, false));
            catalog.listViews(namespace).forEach(catalog::dropView);
            catalog.dropNamespace(namespace);
        }
    }

    @Nested
    class Tables extends RESTCompatibilityKitCatalogTests {
        @TempDir
        Path folder;

        @AfterEach
        void dropEverything() {
            empty(catalog(), Namespace.empty());
        }

        @Override
        protected String baseTableLocation(TableIdentifier identifier) {
            return "file:" + folder + "/" + identifier.namespace() + "/" + identifier.name();
        }

        @Override
        protected boolean supportsNestedNamespaces() {
            return true;
        }

        @Override
        protected boolean supportsNamesWithSlashes() {
            return true;
        }

        @Override
        protected boolean supportsVariant() {
            return true;
        }

        /// The kit turns this off because its own test server cannot pass it.
        @Test
        @Override
        @SuppressWarnings("JUnitMethodInvoked")
        public void createTableInUniqueLocation() {
            super.createTableInUniqueLocation();
        }
    }

    @Nested
    class Views extends RESTCompatibilityKitViewCatalogTests {
        @AfterEach
        void dropEverything() {
            empty(catalog(), Namespace.empty());
        }
    }
}
