package io.monodon.spark;

import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.model.Name;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;

/// A server's Lance tables as a Spark catalog. Names and commits go through the server, and rows go straight between
/// executors and storage.
public final class LanceCatalog extends NamespaceCatalog implements StagingTableCatalog, ProcedureCatalog {
    @Override
    public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
        return within(namespace, () -> connection().get(route(namespace, "table/list") + "&include_declared=false"))
                .path("tables")
                .valueStream()
                .map(table -> Identifier.of(namespace, table.asText()))
                .toArray(Identifier[]::new);
    }

    @Override
    public boolean tableExists(Identifier table) {
        return ifExists(table, "exists");
    }

    @Override
    public Table loadTable(Identifier table) throws NoSuchTableException {
        return new LanceTable(describe(table));
    }

    @Override
    public Table loadTable(Identifier table, String version) throws NoSuchTableException {
        RemoteTable.Description found = describe(table);
        return new LanceTable(found, TimeTravel.named(found.table().open(), version));
    }

    @Override
    public Table loadTable(Identifier table, long micros) throws NoSuchTableException {
        RemoteTable.Description found = describe(table);
        return new LanceTable(
                found, TimeTravel.asOf(found.table().open(), Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
    }

    @Override
    public Table createTable(Identifier table, TableInfo info)
            throws TableAlreadyExistsException, NoSuchNamespaceException {
        return new LanceTable(create(table, info));
    }

    /// The table is made at once, and dropped again if its query fails.
    @Override
    public StagedTable stageCreate(Identifier table, TableInfo info)
            throws TableAlreadyExistsException, NoSuchNamespaceException {
        return new NewTable(create(table, info), () -> dropTable(table));
    }

    @Override
    public StagedTable stageReplace(Identifier table, TableInfo info) throws NoSuchTableException {
        return new Replacement(describe(table), TableDefinition.of(info));
    }

    @Override
    public StagedTable stageCreateOrReplace(Identifier table, TableInfo info) throws NoSuchNamespaceException {
        try {
            return tableExists(table) ? stageReplace(table, info) : stageCreate(table, info);
        } catch (NoSuchTableException | TableAlreadyExistsException e) {
            throw ErrorCode.CONFLICT.error(
                    "The name " + table + " is taken by another format, or has just changed hands", e);
        }
    }

    @Override
    public Table alterTable(Identifier table, TableChange... changes) {
        throw ErrorCode.UNSUPPORTED.error("Alter a Lance table through the SDK or the Lance Namespace API");
    }

    @Override
    public boolean dropTable(Identifier table) {
        return ifExists(table, "drop");
    }

    /// The server deletes the files of every dropped table, once it can no longer be restored.
    @Override
    public boolean purgeTable(Identifier table) {
        return dropTable(table);
    }

    @Override
    public void renameTable(Identifier from, Identifier to) throws NoSuchTableException, TableAlreadyExistsException {
        List<String> namespace = List.of(to.namespace());
        // Spark passes the new name as it was typed, which may begin with the catalog's.
        if (namespace.size() > 1 && namespace.getFirst().equals(name()) && !namespaceExists(to.namespace())) {
            namespace = namespace.subList(1, namespace.size());
        }
        try {
            connection()
                    .post(route(from, "rename"), Map.of("new_namespace_id", namespace, "new_table_name", to.name()));
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.TABLE_EXISTS) {
                throw new TableAlreadyExistsException(to);
            }
            expect(e, ErrorCode.TABLE_NOT_FOUND);
            throw new NoSuchTableException(from);
        }
    }

    @Override
    public Identifier[] listProcedures(String[] namespace) {
        return Procedures.list(namespace);
    }

    @Override
    public UnboundProcedure loadProcedure(Identifier procedure) {
        return Procedures.load(connection(), procedure);
    }

    private RemoteTable.Description create(Identifier table, TableInfo info)
            throws TableAlreadyExistsException, NoSuchNamespaceException {
        TableDefinition definition = TableDefinition.of(info);
        var upload = new ByteArrayOutputStream();
        Ipc.writeStream(Batches.stream(definition.schema(), List.of()), upload);
        String route = route(table, "create") + "&properties="
                + Routes.escape(Client.JSON.valueToTree(definition.properties()));
        try {
            within(table.namespace(), () -> connection().commit(route, Ipc.STREAM_TYPE, upload::writeTo));
        } catch (MonodonException e) {
            expect(e, ErrorCode.TABLE_EXISTS);
            throw new TableAlreadyExistsException(table);
        }
        return RemoteTable.describe(connection(), idOf(table));
    }

    private RemoteTable.Description describe(Identifier table) throws NoSuchTableException {
        try {
            return RemoteTable.describe(connection(), idOf(table));
        } catch (MonodonException e) {
            expect(e, ErrorCode.TABLE_NOT_FOUND, ErrorCode.NAMESPACE_NOT_FOUND);
            throw new NoSuchTableException(table);
        }
    }

    private boolean ifExists(Identifier table, String action) {
        try {
            connection().post(route(table, action), Map.of());
            return true;
        } catch (MonodonException e) {
            expect(e, ErrorCode.TABLE_NOT_FOUND, ErrorCode.NAMESPACE_NOT_FOUND);
            return false;
        }
    }

    private static String route(Identifier table, String action) {
        return Routes.lance("table", idOf(table), action);
    }

    private static Name idOf(Identifier table) {
        return Name.of(table.namespace()).child(table.name());
    }

    /// A table that has just been made for a query's rows.
    private static final class NewTable extends LanceTable implements StagedTable {
        private final Runnable drop;

        NewTable(RemoteTable.Description description, Runnable drop) {
            super(description);
            this.drop = drop;
        }

        @Override
        public void commitStagedChanges() {}

        @Override
        public void abortStagedChanges() {
            drop.run();
        }
    }
}
