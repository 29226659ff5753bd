package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.ByteSearch;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.SqlCaller;
import io.restassured.response.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Views that are refreshed in full, since their queries join or group.
@Tag("partner")
class JoinedViewsIT {
    private final Sandbox sandbox = Sandbox.create(Derived.SERVER);
    private final SqlCaller sql = new SqlCaller(sandbox);
    private final String view = "materialized-views/" + sandbox.id("v");

    @BeforeEach
    void makeTheSources() {
        sql.run(
                "CREATE TABLE posts AS FROM (VALUES (1, 1, 'cats'), (2, 1, 'dogs'), (3, 2, 'cats')) p(id, author, body)");
        sql.run(
                "CREATE TABLE authors WITH (format = 'iceberg') AS FROM (VALUES (1, 'ann'), (2, 'bob')) a(author, name)");
        Derived.MODEL.drain();
    }

    @AfterEach
    void openTheGate() {
        Derived.MODEL.gate = _ -> 200;
    }

    private Response post(String path, Map<String, ?> body) {
        return Sandbox.post(Derived.SERVER.request(), "/api/v1/" + path, body);
    }

    @Test
    void embedsNoTextTwice() {
        assertThat(
                        sql.change(
                                "CREATE MATERIALIZED VIEW v AS SELECT id, name, embed(body, 'standin') AS vector FROM posts JOIN authors USING (author)"))
                .isEqualTo(3);
        assertThat(Derived.MODEL.drain()).containsExactlyInAnyOrder("cats", "dogs");
        sql.run("INSERT INTO posts VALUES (4, 2, 'dogs'), (5, 2, 'a bird')");
        sql.run("UPDATE authors SET name = 'bo' WHERE author = 2");
        assertThat(sql.change("REFRESH MATERIALIZED VIEW v")).isEqualTo(5);
        sql.run("REFRESH MATERIALIZED VIEW v");
        assertThat(Derived.MODEL.drain()).containsExactly("a bird");
        assertThat(sql.rows("SELECT id, name, vector[1]::INT, vector[2]::INT FROM v WHERE id > 2 ORDER BY id"))
                .containsExactly("3 bo 4 99", "4 bo 4 100", "5 bo 6 97");
        sql.refuses("UPDATE v SET name = 'x'", 400, "materialized view");
        sql.refuses("CREATE OR REPLACE TABLE v AS SELECT 1 AS x", 400, "materialized view");

        sql.run("CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT id, embed(body, 'standin') AS vector FROM posts");
        assertThat(Derived.get(Derived.SERVER.request(), view)
                        .path("incremental")
                        .asBoolean())
                .isTrue();
        sql.run(
                "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT count(*) AS n, embed(body, 'standin') AS vector FROM posts GROUP BY body");
        assertThat(sql.rows("SELECT n FROM v ORDER BY n")).containsExactly("1", "2", "2");
        assertThat(Derived.MODEL.drain()).isEmpty();
    }

    @Test
    void followsEachSourceAndShowsItsQueryOnlyToTheirReaders() {
        String query = "SELECT name, count(*) AS posts FROM %s JOIN %s USING (author) GROUP BY name"
                .formatted(sandbox.id("posts"), sandbox.id("authors"));
        Derived.result(post(view, Map.of("query", query, "auto_refresh", true)));
        sql.run("DELETE FROM posts WHERE id = 1");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sql.rows("SELECT name, posts FROM v ORDER BY name").equals(List.of("ann 1", "bob 1")));
        sql.run("DELETE FROM authors WHERE author = 1");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sql.rows("SELECT name, posts FROM v").equals(List.of("bob 1")));

        List<String> sources = List.of(sandbox.id("authors"), sandbox.id("posts"));
        assertThat(Derived.get(Derived.SERVER.request(), view).path("sources"))
                .map(JsonNode::asText)
                .isEqualTo(sources);
        assertThat(Derived.get(Derived.SERVER.request(), "entries/" + sandbox.id("v") + "/lineage")
                        .path("sources"))
                .map(link -> link.path("id").asText())
                .isEqualTo(sources);
        Principal reader =
                Principal.create(Derived.SERVER).with(sandbox.id("v"), "read").with(sandbox.id("posts"), "read");
        assertThat(Derived.get(reader.request(), view).has("query")).isFalse();
        assertThat(Derived.get(reader.with(sandbox.id("authors"), "read").request(), view)
                        .path("query")
                        .asText())
                .isEqualTo(query);

        sql.run("CREATE MATERIALIZED VIEW w AS SELECT max(posts) AS most FROM v");
        sql.refuses("CREATE OR REPLACE MATERIALIZED VIEW v AS FROM posts, w", 400, "from itself");
        sql.refuses("CREATE MATERIALIZED VIEW old AS FROM posts AT (VERSION => 1)", 400, "newest version");
        sql.run("DROP TABLE authors");
        sql.refuses("REFRESH MATERIALIZED VIEW v", 409, "dropped");
        sql.run("DROP MATERIALIZED VIEW v");
    }

    @Test
    void erasureFollowsViewsAndCopiesOrIsBlocked() throws IOException {
        String secret = "secret-" + UUID.randomUUID();
        sql.run("INSERT INTO authors VALUES (3, ?)", secret);
        sql.run("INSERT INTO posts VALUES (4, 3, 'fish')");
        sql.run("CREATE TABLE names AS SELECT name FROM authors");
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT body, list(name) AS names FROM posts JOIN authors USING (author) GROUP BY body");
        sql.run("CREATE MATERIALIZED VIEW w AS SELECT max(names[1]) AS last FROM v");
        assertThat(sql.rows("SELECT last FROM w")).containsExactly(secret);
        String erase = "entries/" + sandbox.id("authors") + "/erase";
        Derived.result(post(erase, Map.of("filter", "author = 3")));
        assertThat(ByteSearch.holders(Derived.SERVER.warehouse(), secret)).isEmpty();
        assertThat(sql.rows("SELECT count(*) FROM v UNION ALL SELECT count(*) FROM names"))
                .containsExactly("2", "2");

        // The same filter would find nothing here, though the name stays.
        sql.run("CREATE TABLE shifted AS SELECT author + 10 AS author, name FROM authors");
        assertThat(Derived.ended(post(erase, Map.of("filter", "author = 2"))).toString())
                .contains("failed", "untraced rows of table " + sandbox.id("shifted"));
    }

    @Test
    void erasureNamesTheTablesThatStatementsWroteTo() {
        for (String table : List.of("archive", "merged", "untouched")) {
            sql.run("CREATE TABLE " + table + " AS SELECT 1 AS author, 'x' AS name");
        }
        sql.run("INSERT INTO archive FROM authors");
        sql.run("CREATE TABLE staged AS FROM authors");
        sql.run("MERGE INTO merged USING staged USING (author) WHEN MATCHED THEN UPDATE BY NAME");
        sql.run("DROP TABLE staged");
        Derived.SERVER.purge(sandbox.id("staged"));
        sql.run("INSERT INTO untouched FROM authors WHERE author > 9");
        sql.refuses("INSERT INTO untouched SELECT name, name FROM authors", 400, "ann");
        sql.run("DELETE FROM untouched USING authors WHERE untouched.author = authors.author");
        assertThat(Derived.get(Derived.SERVER.request(), "entries/" + sandbox.id("authors") + "/lineage")
                        .path("derived"))
                .map(link ->
                        link.path("id").asText() + " " + link.path("operation").asText())
                .containsExactly(sandbox.id("archive") + " write", sandbox.id("merged") + " write");

        String erase = "entries/" + sandbox.id("authors") + "/erase";
        assertThat(Derived.ended(post(erase, Map.of("filter", "author = 1"))).toString())
                .contains(
                        "failed",
                        "rows written to table " + sandbox.id("archive"),
                        "rows written to table " + sandbox.id("merged"));
        assertThat(sql.rows("SELECT count(*) FROM archive UNION ALL SELECT count(*) FROM authors"))
                .containsExactly("3", "1");
        Derived.result(post(erase, Map.of("filter", "author = 1")));
    }

    @Test
    void erasesFromATableThatAQueryMadeByTheColumnsThatItCopied() {
        sql.run("CREATE TABLE users AS FROM (VALUES (1, 'Ann', 'Bob'), (2, 'Bob', 'Ann')) v(id, name, friend)");
        sql.run("CREATE TABLE orders AS FROM (VALUES (1, 2, 'tea'), (2, 1, 'jam')) v(id, buyer, item)");
        sql.run("CREATE TABLE bobs AS SELECT o.id FROM orders o JOIN users u ON buyer = u.id WHERE name = 'Bob'");
        sql.run("CREATE TABLE bought AS SELECT u.*, item FROM orders o JOIN users u ON buyer = u.id");
        String erase = "entries/" + sandbox.id("users") + "/erase";

        Derived.result(post(erase, Map.of("filter", "id = 1")));
        assertThat(sql.rows("FROM bobs")).containsExactly("1");
        assertThat(sql.rows("FROM bought")).containsExactly("2 Bob Ann tea");

        sql.run("CREATE TABLE friends AS SELECT friend AS name FROM users");
        assertThat(Derived.ended(post(erase, Map.of("filter", "id = 2"))).toString())
                .contains("failed", "untraced rows of table " + sandbox.id("friends"));
    }
}
