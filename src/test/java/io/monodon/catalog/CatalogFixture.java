package io.monodon.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.db.Database;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Periods;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.storage.roots.StorageRoots;
import io.monodon.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/// The catalog's parts on a real database, with a namespace and a storage root for each test.
abstract class CatalogFixture {
    static DataSource connections;

    @TempDir
    Path folder;

    Name namespace;
    Path root;
    Database database;
    Gatekeeper gatekeeper;
    Locations locations;
    Committer committer;
    Catalog catalog;
    Drops drops;
    Purges purges;

    @BeforeAll
    static void createDatabase() throws IOException, SQLException {
        if (connections == null) {
            connections = Postgres.createCatalog();
        }
    }

    @BeforeEach
    void createNamespace() throws IOException {
        folder = folder.toRealPath();
        root = folder.resolve("root");
        wire(connections, new LocalStore(root));
        namespace = Name.of(UUID.randomUUID().toString());
        catalog.ensureNamespace(Caller.ADMIN, namespace, namespace);
    }

    void wire(DataSource source, ObjectStore store) {
        var roots = new StorageRoots(
                Map.of(StorageRoots.DEFAULT, store, "other", new LocalStore(folder.resolve("other"))),
                root.resolve("data-dir"));
        database = new Database(source);
        var tree = new Tree(database);
        gatekeeper = new Gatekeeper(tree);
        var written = new BytesWritten(database);
        locations = new Locations(roots, database, gatekeeper, written);
        committer = new Committer(database, gatekeeper, locations);
        catalog = new Catalog(
                database,
                tree,
                gatekeeper,
                committer,
                roots,
                new ByteQuotas(database, tree, new StoredSizes(database, roots, written), written));
        drops = new Drops(database, committer);
        purges = new Purges(
                database,
                gatekeeper,
                locations,
                _ -> {},
                new Periods(Duration.ZERO, Duration.ZERO, Duration.ZERO),
                new DeletionHold(database));
    }

    Permit admit(Action action, String... name) {
        return gatekeeper.admit(Caller.ADMIN, action, namespace.resolve(Name.of(name)));
    }

    /// Creates a Lance table at version 1.
    ObjectStore createLance(String... name) {
        Permit permit = admit(Action.CREATE, name);
        Reservation place = locations.reserve(permit);
        committer.commit(TableChange.Create.lance(permit, place, Map.of(), manifest(1, "first")));
        return place.store();
    }

    void createIceberg(String... name) {
        Permit permit = admit(Action.CREATE, name);
        committer.commit(
                TableChange.Create.iceberg(permit, Kind.ICEBERG_TABLE, List.of(locations.reserve(permit)), "0"));
    }

    static TableChange.Manifest manifest(long version, String text) {
        return new TableChange.Manifest(null, version, "_versions/" + version, text.getBytes(UTF_8));
    }
}
