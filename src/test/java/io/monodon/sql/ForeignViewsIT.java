package io.monodon.sql;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.specification.RequestSpecification;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ViewBuilder;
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
        assertThat(read(other.id("v"))).contains("could mean two tables");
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
