package io.monodon.sql;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.junit.jupiter.api.Test;

/// Views as Spark and Trino store them. `ViewCases` has the real engines make many more.
class ForeignViewsIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final RESTCatalog catalog = Iceberg.connect(server);

    private ViewBuilder view(String name, String dialect, String sql) {
        return catalog.buildView(sandbox.identifier(name))
                .withSchema(Sandbox.SCHEMA)
                .withDefaultNamespace(Namespace.of(sandbox.name()))
                .withQuery(dialect, sql);
    }

    private String read(RequestSpecification caller, String name) {
        JsonNode reply = Sandbox.post(caller, "/api/v1/sql", Map.of("query", "FROM " + sandbox.id(name)))
                .as(JsonNode.class);
        return reply.has("error")
                ? reply.path("error").asText()
                : reply.path("rows").toString();
    }

    private String read(String name) {
        return read(server.request(), name);
    }

    @Test
    void givesTheSameWordsEachEnginesMeaning() {
        Table table = catalog.createTable(
                sandbox.identifier("t"),
                new Schema(
                        optional(1, "n", Types.LongType.get()),
                        optional(2, "tags", Types.ListType.ofOptional(3, Types.StringType.get()))));
        Iceberg.append(table, List.of(List.of(7L, List.of("a", "b")), Arrays.asList(null, List.of("c", "d"))));
        for (String dialect : List.of("spark", "trino")) {
            view(
                            dialect,
                            dialect,
                            "SELECT max(n) / 2, min(tags[1]), 'a\\tb', CAST(2.5 AS INT), (SELECT n FROM t ORDER BY n LIMIT 1) FROM t")
                    .withSchema(new Schema(
                            optional(
                                    1, "half", dialect.equals("spark") ? Types.DoubleType.get() : Types.LongType.get()),
                            optional(2, "tag", Types.StringType.get()),
                            optional(3, "text", Types.StringType.get()),
                            optional(4, "whole", Types.IntegerType.get()),
                            optional(5, "first", Types.LongType.get())))
                    .create();
        }
        assertThat(read("spark")).isEqualTo("""
                [{"half":3.5,"tag":"b","text":"a\\tb","whole":2,"first":null}]""");
        assertThat(read("trino")).isEqualTo("""
                [{"half":3,"tag":"a","text":"a\\\\tb","whole":3,"first":7}]""");
    }

    @Test
    void findsTablesByTheViewsOwnNamespaceAndCatalog() {
        sandbox.createIceberg("t");
        view("own", "trino", "SELECT id\nFROM\n  T\nWHERE (id > 2)\n")
                .withDefaultCatalog("monodon")
                .create();
        view("nested", "spark", "SELECT id + 1 FROM monodon." + sandbox.id("own"))
                .withDefaultCatalog("spark_catalog")
                .withDefaultNamespace(Namespace.of("default"))
                .create();
        assertThat(read("nested")).isEqualTo("[{\"id\":8}]");

        view("elsewhere", "spark", "SELECT id FROM t")
                .withDefaultCatalog("spark_catalog")
                .create();
        assertThat(read("elsewhere")).contains("the catalog spark_catalog", "MONODON_CATALOG_NAMES");
        view("hive", "trino", "SELECT id FROM hive." + sandbox.id("t")).create();
        assertThat(read("hive")).contains("the catalog hive");
        view("circle", "spark", "SELECT id FROM circle").create();
        assertThat(read("circle")).contains("levels of views");
    }

    @Test
    void findsTablesBelowTheWarehouseOfItsMaker() {
        Sandbox other = Sandbox.create(server);
        RESTCatalog warehouse = Iceberg.connect(server, Map.of("warehouse", sandbox.name()));
        warehouse.createNamespace(Namespace.of(other.name()));
        Iceberg.append(warehouse.createTable(other.identifier("t"), Sandbox.SCHEMA), List.of(List.of(1L)));
        warehouse
                .buildView(TableIdentifier.of(other.name(), "v"))
                .withSchema(Sandbox.SCHEMA)
                .withDefaultNamespace(Namespace.empty())
                .withQuery("spark", "SELECT id FROM " + other.id("t"))
                .create();
        assertThat(read(other.id("v"))).isEqualTo("[{\"id\":1}]");
        other.createIceberg("t");
        assertThat(read(other.id("v"))).isEqualTo("[{\"id\":1}]");
        warehouse.dropTable(other.identifier("t"));
        assertThat(read(other.id("v"))).contains("does not exist");

        // The same words, from an engine without a warehouse.
        TableIdentifier view = sandbox.identifier(other.id("v"));
        view(other.id("v"), "spark", "SELECT id FROM " + other.id("t"))
                .withDefaultNamespace(Namespace.empty())
                .replace();
        catalog.renameView(view, sandbox.identifier(other.id("w")));
        assertThat(read(other.id("w"))).isEqualTo("[{\"id\":7}]");
    }

    @Test
    void guessesNoWarehouseForAViewThatWasMadeElsewhere() throws IOException {
        catalog.createNamespace(Namespace.of(sandbox.name(), "inner"));
        sandbox.createIceberg("inner.t");
        Path folder = Files.createDirectories(sandbox.freeFolder("v"));
        ViewMetadata made = ViewMetadata.builder()
                .setLocation("file:" + folder)
                .setCurrentVersion(
                        ImmutableViewVersion.builder()
                                .versionId(1)
                                .schemaId(0)
                                .timestampMillis(1)
                                .defaultNamespace(Namespace.of("inner"))
                                .addRepresentations(ImmutableSQLViewRepresentation.builder()
                                        .dialect("duckdb")
                                        .sql("FROM t")
                                        .build())
                                .build(),
                        Sandbox.SCHEMA)
                .build();
        Path file = Files.writeString(folder.resolve("1.metadata.json"), ViewMetadataParser.toJson(made));
        View view = catalog.registerView(sandbox.identifier("inner.v"), "file:" + file);
        assertThat(read("inner.v")).contains("does not say which warehouse");
        view.updateProperties().set("monodon.warehouse", sandbox.name()).commit();
        assertThat(read("inner.v")).isEqualTo("[{\"id\":7}]");
    }

    @Test
    void takesAnotherDialectWhereOneIsRefused() {
        Table table = sandbox.createIceberg("t");
        view("one", "spark", "SELECT hash(id) FROM t").create();
        assertThat(read("one")).contains(sandbox.id("one"), "Spark", "the function hash()");
        view("two", "spark", "SELECT hash(id) FROM t")
                .withQuery("trino", "SELECT id FROM t")
                .create();
        assertThat(read("two")).isEqualTo("[{\"id\":7}]");
        view("none", "hive", "SELECT id FROM t").create();
        assertThat(read("none")).contains("no query in the dialect of DuckDB, Spark or Trino");

        view("all", "spark", "SELECT * FROM t").create();
        table.updateSchema().addColumn("later", Types.LongType.get()).commit();
        assertThat(read("all")).isEqualTo("[{\"id\":7}]");
        table.updateSchema().moveFirst("later").commit();
        assertThat(read("all")).contains("other columns than it declares");
    }

    @Test
    void readsItsTablesWithTheCallersGrants() {
        sandbox.createIceberg("t");
        view("v", "spark", "SELECT hidden FROM t").create();
        view("w", "spark", "SELECT id FROM t").create();
        Principal reader =
                Principal.create(server).with(sandbox.id("v"), "read").with(sandbox.id("w"), "read");
        assertThat(read(reader.request(), "v"))
                .isEqualTo(read(reader.request(), "w"))
                .contains("READ");
    }
}
