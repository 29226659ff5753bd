package io.monodon.api.lance;

import static io.monodon.api.lance.SpecClient.failure;
import static io.monodon.api.lance.SpecClient.post;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.lance.namespace.client.apache.api.NamespaceApi;
import org.lance.namespace.client.apache.api.TableApi;
import org.lance.namespace.client.apache.api.TransactionApi;
import org.lance.namespace.model.AlterTransactionAction;
import org.lance.namespace.model.AlterTransactionRequest;
import org.lance.namespace.model.AlterTransactionSetProperty;
import org.lance.namespace.model.AlterTransactionSetStatus;
import org.lance.namespace.model.AlterTransactionUnsetProperty;
import org.lance.namespace.model.BatchCommitTablesRequest;
import org.lance.namespace.model.BatchCreateTableVersionsRequest;
import org.lance.namespace.model.BatchDeleteTableVersionsRequest;
import org.lance.namespace.model.CommitTableOperation;
import org.lance.namespace.model.CountTableRowsRequest;
import org.lance.namespace.model.CreateNamespaceRequest;
import org.lance.namespace.model.CreateTableResponse;
import org.lance.namespace.model.CreateTableTagRequest;
import org.lance.namespace.model.CreateTableVersionEntry;
import org.lance.namespace.model.CreateTableVersionRequest;
import org.lance.namespace.model.DeclareTableRequest;
import org.lance.namespace.model.DeleteTableTagRequest;
import org.lance.namespace.model.DeregisterTableRequest;
import org.lance.namespace.model.DescribeNamespaceRequest;
import org.lance.namespace.model.DescribeTableRequest;
import org.lance.namespace.model.DescribeTableResponse;
import org.lance.namespace.model.DescribeTableVersionRequest;
import org.lance.namespace.model.DescribeTransactionRequest;
import org.lance.namespace.model.DescribeTransactionResponse;
import org.lance.namespace.model.DropNamespaceRequest;
import org.lance.namespace.model.GetTableStatsRequest;
import org.lance.namespace.model.GetTableTagVersionRequest;
import org.lance.namespace.model.ListNamespacesResponse;
import org.lance.namespace.model.ListTableVersionsResponse;
import org.lance.namespace.model.ListTablesResponse;
import org.lance.namespace.model.NamespaceExistsRequest;
import org.lance.namespace.model.RegisterTableRequest;
import org.lance.namespace.model.RenameTableRequest;
import org.lance.namespace.model.RestoreTableRequest;
import org.lance.namespace.model.TableExistsRequest;
import org.lance.namespace.model.UpdateTableTagRequest;
import org.lance.namespace.model.VersionRange;

/// The specification's operations on namespaces, tables, versions and references.
class SpecCatalogIT {
    private final NamespaceApi namespaces = new NamespaceApi(SpecClient.connect());
    private final TableApi tables = new TableApi(SpecClient.connect());
    private final String space = "spec" + UUID.randomUUID();
    private final String table = space + "$t";

    @BeforeEach
    void createTable() throws Exception {
        namespaces.createNamespace(space, new CreateNamespaceRequest().properties(Map.of("team", "a")), null);
        create(table);
    }

    private CreateTableResponse create(String id) throws Exception {
        return tables.createTable(id, Ids.upload(0, 3), null, null, null, null);
    }

    private long count(String id) throws Exception {
        return tables.countTableRows(id, new CountTableRowsRequest(), null);
    }

    private DescribeTableResponse describe(String id, DescribeTableRequest request) throws Exception {
        return tables.describeTable(id, request, null, true, true, true);
    }

    @Test
    void namespacesHaveModesPagesAndDelimiters() throws Exception {
        assertThat(failure(() -> namespaces.createNamespace(space, new CreateNamespaceRequest(), null)))
                .isEqualTo("409/2");
        assertThat(namespaces
                        .createNamespace(space, new CreateNamespaceRequest().mode("ExistOk"), null)
                        .getProperties())
                .containsEntry("team", "a");
        assertThat(failure(
                        () -> namespaces.createNamespace(space, new CreateNamespaceRequest().mode("overwrite"), null)))
                .isEqualTo("409/3");
        assertThat(failure(() -> namespaces.createNamespace(space + "$x$y", new CreateNamespaceRequest(), null)))
                .isEqualTo("404/1");
        for (String name : List.of("a b", "c+d", "e$f", "東%41")) {
            namespaces.createNamespace(
                    space + "::" + name, new CreateNamespaceRequest().id(List.of(space, name)), "::");
        }
        ListNamespacesResponse first = namespaces.listNamespaces(space, null, null, 3);
        ListNamespacesResponse second = namespaces.listNamespaces(space, null, first.getPageToken(), 3);
        assertThat(first.getNamespaces()).containsExactlyInAnyOrder("a b", "c+d", "e$f");
        assertThat(second.getNamespaces()).containsExactly("東%41");
        assertThat(second.getPageToken()).isNull();

        namespaces.createNamespace(
                space + "$a b", new CreateNamespaceRequest().mode("Overwrite").properties(Map.of("new", "1")), null);
        assertThat(namespaces
                        .describeNamespace(space + "$a b", new DescribeNamespaceRequest(), null)
                        .getProperties())
                .containsOnlyKeys("new");
        assertThat(failure(() ->
                        namespaces.describeNamespace(space, new DescribeNamespaceRequest().id(List.of("other")), null)))
                .isEqualTo("400/13");
        namespaces.namespaceExists(space, new NamespaceExistsRequest(), null);
        assertThat(failure(() -> namespaces.dropNamespace(space, new DropNamespaceRequest(), null)))
                .isEqualTo("409/3");
        namespaces.dropNamespace(space, new DropNamespaceRequest().behavior("Cascade"), null);
        namespaces.dropNamespace(space, new DropNamespaceRequest().mode("Skip"), null);
        assertThat(failure(() -> namespaces.namespaceExists(space, new NamespaceExistsRequest(), null)))
                .isEqualTo("404/1");
    }

    @Test
    void allTablesAreListedOnceInPagesOfAnySize() throws Exception {
        List<String> expected = List.of("t", "z", "a$t", "a$b$t", "a$b$u", "c$t");
        for (String namespace : List.of("a", "a$b", "c", "empty")) {
            namespaces.createNamespace(space + "$" + namespace, new CreateNamespaceRequest(), null);
        }
        for (String id : expected.subList(1, expected.size())) {
            tables.declareTable(space + "$" + id, new DeclareTableRequest(), null);
        }
        for (int limit = 1; limit <= 4; limit++) {
            var listed = new ArrayList<String>();
            String token = null;
            do {
                ListTablesResponse page =
                        tables.listAllTables(null, token, limit, null, Map.of("x-lancedb-database", space));
                listed.addAll(page.getTables());
                token = page.getPageToken();
            } while (token != null);
            assertThat(listed).containsExactlyInAnyOrderElementsOf(expected);
        }
        assertThat(tables.listTables(space, null, null, null, null).getTables()).containsExactlyInAnyOrder("t", "z");
        assertThat(tables.listTables(space, null, null, null, false).getTables())
                .containsExactly("t");
    }

    @Test
    void tablesAreDescribedMovedAndRegisteredAgain() throws Exception {
        assertThat(failure(() -> create(table))).isEqualTo("409/5");
        assertThat(tables.createTable(table, Ids.upload(0, 1), null, "Overwrite", "{\"owner\":\"x\"}", null)
                        .getVersion())
                .isEqualTo(2);
        DescribeTableResponse first = describe(table, new DescribeTableRequest().version(1L));
        assertThat(first.getVersion()).isEqualTo(1);
        assertThat(first.getSchema().getFields())
                .extracting(field -> field.getType().getType())
                .containsExactly("int64", "utf8");
        assertThat(first.getProperties()).containsEntry("owner", "x");
        assertThat(first.getTableUri()).isEqualTo("file://" + first.getLocation());
        tables.tableExists(table, new TableExistsRequest().version(2L), null);
        assertThat(failure(() -> tables.tableExists(table, new TableExistsRequest().version(3L), null)))
                .isEqualTo("404/11");
        assertThat(tables.restoreTable(table, new RestoreTableRequest().version(1L), null)
                        .getTransactionId())
                .isNotEmpty();
        assertThat(tables.getTableStats(table, new GetTableStatsRequest(), null).getNumRows())
                .isEqualTo(3);

        tables.renameTable(table, new RenameTableRequest().newTableName("u"), null);
        assertThat(failure(() -> count(table))).isEqualTo("404/4");
        String location = tables.deregisterTable(space + "$u", new DeregisterTableRequest(), null)
                .getLocation();
        create(table);
        assertThat(failure(() -> tables.registerTable(table, new RegisterTableRequest().location(location), null)))
                .isEqualTo("409/5");
        tables.registerTable(
                table, new RegisterTableRequest().location(location).mode("Overwrite"), null);
        assertThat(describe(table, new DescribeTableRequest()).getVersion()).isEqualTo(3);
        assertThat(tables.dropTable(table, null).getLocation()).isEqualTo(location);
    }

    @Test
    void aNewTableCanAskForAnOlderFormatButNotForOtherStorage() throws Exception {
        String options = "{\"new_table_data_storage_version\":\"2.0\",\"new_table_enable_stable_row_ids\":\"false\"}";
        String location = tables.createTable(space + "$old", Ids.upload(0, 3), null, null, null, options)
                .getLocation();
        try (var engine = new Engine(1 << 20)) {
            Manifest manifest =
                    engine.open(new LocalStore(Path.of(location))).latest().manifest();
            assertThat(new TableOptions(manifest.fileVersion(), manifest.stableRowIds()))
                    .isEqualTo(new TableOptions(FileVersion.V2_0, false));
        }
        assertThat(failure(() -> tables.createTable(
                        space + "$far", Ids.upload(0, 3), null, null, null, "{\"aws_region\":\"x\"}")))
                .isEqualTo("400/13");
    }

    @Test
    void aDeclaredTableIsMadeByItsFirstWrite() throws Exception {
        for (String id : List.of(space + "$inserted", space + "$merged")) {
            assertThat(tables.declareTable(id, new DeclareTableRequest(), null).getManagedVersioning())
                    .isTrue();
            assertThat(describe(id, new DescribeTableRequest()).getIsOnlyDeclared())
                    .isTrue();
            assertThat(tables.listTableVersions(id, null, null, null, null).getVersions())
                    .isEmpty();
            assertThat(failure(() -> count(id))).isEqualTo("409/19");
        }
        tables.insertIntoTable(space + "$inserted", Ids.upload(0, 2), null, null);
        tables.mergeInsertIntoTable(
                space + "$merged", "id", Ids.upload(0, 2), null, true, null, true, null, null, null, null);
        assertThat(List.of(count(space + "$inserted"), count(space + "$merged")))
                .containsOnly(2L);
    }

    @Test
    void tagsAndBranchesProtectTheirVersions() throws Exception {
        for (int id = 3; id < 7; id++) {
            tables.insertIntoTable(table, Ids.upload(id, id + 1), null, null);
        }
        tables.createTableTag(table, new CreateTableTagRequest().tag("kept").version(1L), null);
        assertThat(failure(() -> tables.createTableTag(
                        table, new CreateTableTagRequest().tag("kept").version(1L), null)))
                .isEqualTo("409/9");
        tables.updateTableTag(table, new UpdateTableTagRequest().tag("kept").version(2L), null);
        assertThat(tables.getTableTagVersion(table, new GetTableTagVersionRequest().tag("kept"), null)
                        .getVersion())
                .isEqualTo(2);
        assertThat(tables.listTableTags(table, null, null, null).getTags()).containsOnlyKeys("kept");
        assertThat(post("table/" + table + "/describe", Map.of("tag", "kept"))
                        .get("version")
                        .asInt())
                .isEqualTo(2);

        post("table/" + table + "/branches/create", Map.of("name", "dev", "from_version", 3));
        assertThat(post("table/" + table + "/branches/create", Map.of("name", "dev"))
                        .get("code")
                        .asInt())
                .isEqualTo(23);
        assertThat(post("table/" + table + "/delete", Map.of("predicate", "id = 0", "branch", "dev"))
                        .get("version")
                        .asInt())
                .isEqualTo(4);
        assertThat(post("table/" + table + "/count_rows", Map.of("branch", "dev"))
                        .asInt())
                .isEqualTo(4);
        assertThat(post("table/" + table + "/branches/list", Map.of())
                        .at("/branches/dev/parentVersion")
                        .asInt())
                .isEqualTo(3);

        var everything = new BatchDeleteTableVersionsRequest()
                .addRangesItem(new VersionRange().startVersion(0L).endVersion(-1L));
        assertThat(tables.batchDeleteTableVersions(table, everything, null).getDeletedCount())
                .isEqualTo(2);
        ListTableVersionsResponse page = tables.listTableVersions(table, null, null, 2, true);
        assertThat(page.getVersions())
                .extracting(version -> version.getVersion())
                .containsExactly(5L, 3L);
        assertThat(tables.listTableVersions(table, null, page.getPageToken(), 2, true)
                        .getVersions())
                .extracting(version -> version.getVersion())
                .containsExactly(2L);

        post("table/" + table + "/branches/delete", Map.of("name", "dev"));
        assertThat(post("table/" + table + "/count_rows", Map.of("branch", "dev"))
                        .get("code")
                        .asInt())
                .isEqualTo(22);
        tables.deleteTableTag(table, new DeleteTableTagRequest().tag("kept"), null);
        assertThat(failure(() -> tables.getTableTagVersion(table, new GetTableTagVersionRequest().tag("kept"), null)))
                .isEqualTo("404/8");
    }

    /// Appends a row as a native client does, up to the point where it asks for the version.
    private CreateTableVersionRequest stage(String id) throws Exception {
        var request = new CreateTableVersionRequest().id(List.of(id.split("\\$")));
        VersionLog staging = (files, version, path, manifest) -> {
            String staged = path + "-" + UUID.randomUUID();
            files.store().put(staged, manifest);
            request.version(version).manifestPath(files.store().location().substring(1) + "/" + staged);
            return true;
        };
        var store =
                new LocalStore(Path.of(describe(id, new DescribeTableRequest()).getLocation()));
        try (var engine = new Engine(1 << 20);
                var execution = new Execution(new RootAllocator(), Cancellation.withoutDeadline())) {
            Ids.append(engine.open(store, _ -> store, staging), 9, 10, execution);
        }
        return request;
    }

    private static CreateTableVersionEntry entry(CreateTableVersionRequest request) {
        return new CreateTableVersionEntry()
                .id(request.getId())
                .version(request.getVersion())
                .manifestPath(request.getManifestPath());
    }

    @Test
    void aBatchAppliesWholeOrNotAtAll() throws Exception {
        String other = space + "$other";
        create(other);
        CreateTableVersionRequest loser = stage(table);
        String winner = tables.createTableVersion(table, stage(table), null)
                .getVersion()
                .getManifestPath();
        assertThat(tables.describeTableVersion(table, new DescribeTableVersionRequest().version(2L), null)
                        .getVersion()
                        .getManifestPath())
                .isEqualTo(winner)
                .endsWith(".manifest");
        assertThat(failure(() -> tables.createTableVersion(table, loser, null))).isEqualTo("409/14");
        var lost = new BatchCreateTableVersionsRequest().entries(List.of(entry(stage(other)), entry(loser)));
        assertThat(failure(() -> tables.batchCreateTableVersions(lost, null))).isEqualTo("409/14");
        assertThat(count(other)).isEqualTo(3);

        var both = new BatchCreateTableVersionsRequest().entries(List.of(entry(stage(other)), entry(stage(table))));
        assertThat(tables.batchCreateTableVersions(both, null).getVersions())
                .extracting(version -> version.getVersion())
                .containsExactly(2L, 3L);

        var mixed = new BatchCommitTablesRequest()
                .operations(List.of(
                        new CommitTableOperation().declareTable(new DeclareTableRequest().id(List.of(space, "new"))),
                        new CommitTableOperation().createTableVersion(stage(table)),
                        new CommitTableOperation()
                                .deleteTableVersions(new BatchDeleteTableVersionsRequest()
                                        .id(List.of(space, "t"))
                                        .addRangesItem(new VersionRange()
                                                .startVersion(1L)
                                                .endVersion(3L))),
                        new CommitTableOperation()
                                .deregisterTable(new DeregisterTableRequest().id(List.of(space, "other")))));
        assertThat(tables.batchCommitTables(mixed, null)
                        .getResults()
                        .get(2)
                        .getDeleteTableVersions()
                        .getDeletedCount())
                .isEqualTo(2);
        assertThat(tables.listTables(space, null, null, null, null).getTables()).containsExactlyInAnyOrder("new", "t");
        assertThat(count(table)).isEqualTo(6);
    }

    @Test
    void aTransactionIsFinalButTakesProperties() throws Exception {
        var transactions = new TransactionApi(SpecClient.connect());
        String id = table + "$"
                + tables.insertIntoTable(table, Ids.upload(3, 4), null, null).getTransactionId();
        var note = new AlterTransactionAction()
                .setPropertyAction(new AlterTransactionSetProperty()
                        .key("why")
                        .value("test")
                        .mode("Fail"));
        var cancel = new AlterTransactionAction().setStatusAction(new AlterTransactionSetStatus().status("Canceled"));
        assertThat(failure(() -> transactions.alterTransaction(
                        id, new AlterTransactionRequest().actions(List.of(note, cancel)), null)))
                .isEqualTo("409/19");
        transactions.alterTransaction(id, new AlterTransactionRequest().actions(List.of(note)), null);

        DescribeTransactionResponse described =
                transactions.describeTransaction(table + "$2", new DescribeTransactionRequest(), null);
        assertThat(described.getStatus()).isEqualTo("Succeeded");
        assertThat(described.getProperties()).containsEntry("why", "test").containsEntry("operation", "append");
        var unset = new AlterTransactionAction().unsetPropertyAction(new AlterTransactionUnsetProperty().key("why"));
        assertThat(transactions
                        .alterTransaction(id, new AlterTransactionRequest().actions(List.of(unset)), null)
                        .getProperties())
                .doesNotContainKey("why");
        assertThat(failure(() ->
                        transactions.describeTransaction(table + "$none", new DescribeTransactionRequest(), null)))
                .isEqualTo("404/10");
    }
}
