package io.monodon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The client commands, as processes against a server.
class CommandsIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final String table = sandbox.id("t");

    @TempDir
    Path folder;

    private Server.Run attempt(String key, Object... words) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                        Stream.concat(Stream.of("./monodon"), Stream.of(words).map(String::valueOf))
                                .toList())
                .redirectErrorStream(true);
        command.environment().putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", key));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        return new Server.Run(process.waitFor(), output);
    }

    private String run(Object... words) throws IOException, InterruptedException {
        Server.Run run = attempt(server.key(), words);
        assertThat(run.status()).as(run.output()).isZero();
        return run.output();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void importsIndexesQueriesAndExports() throws IOException, InterruptedException {
        write("in/a.jsonl", "{\"id\": 1, \"text\": \"red\\u001b[2J fox\", \"vector\": [1, 0]}\n");
        write("in/b.jsonl", "{\"id\": 2, \"text\": \"blue whale\", \"vector\": [0, 1]}\n");
        write("in/_SUCCESS", "");
        assertThat(run("import", table, folder.resolve("in")))
                .isEqualTo("Imported 2 rows into " + table + ", as version 1\nLeft out _SUCCESS");
        assertThat(run("list", sandbox.name())).contains(table + "  lance_table");
        assertThat(run("index", table, "text", "fts")).endsWith("is done");
        assertThat(run("describe", table)).contains("list of 2 float", "text_idx", "bytes by users");
        assertThat(run("query", table, "--columns", "id,text")).isEqualTo("""
                id  text
                --  -----------
                1   red [2J fox
                2   blue whale""");
        assertThat(new JsonPath(run("query", table, "--text", "whale", "--vector", "0,1", "--json"))
                        .<Integer>getList("rows.id"))
                .containsExactly(2, 1);
        assertThat(run("tag", table, "first", "--at", 1)).containsPattern("first +1");
        assertThat(run("optimize", table, "--dry-run", "--keep-for", "2d", "--json"))
                .contains("expire_versions", "PT48H");
        assertThat(run("optimize", table)).contains("compact");
        assertThat(run("jobs", "--in", table)).contains("create_index", "maintain");

        Path file = folder.resolve("out.parquet");
        run("export", table, file, "--tag", "first", "--where", "id = 2");
        assertThat(attempt(server.key(), "export", table, file).output()).contains("--replace");
        run("import", sandbox.id("copy"), file);
        assertThat(run("export", sandbox.id("copy"), "-"))
                .isEqualTo("{\"id\":2,\"text\":\"blue whale\",\"vector\":[0.0,1.0]}");
    }

    @Test
    void commitsNothingOfAnImportWithABadRecord() throws IOException, InterruptedException {
        Path good = write("good.jsonl", "{\"id\": 7, \"text\": \"a\"}\n".repeat(20_000));
        Path bad = write("bad.jsonl", "{\"id\": 8}\n{\"id\": 9.5}\n{\"id\": \n");
        assertThat(attempt(server.key(), "import", table, good, bad).output()).startsWith(bad + ", line 4: ");
        sandbox.count(server.request(), "t").then().statusCode(404);

        sandbox.createLance("t");
        Server.Run refused = attempt(server.key(), "import", table, good, bad, "--mode", "append");
        assertThat(refused).isEqualTo(new Server.Run(1, bad + ", line 2: 'id' is of type int64, which 9.5 is not"));
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("3");
        write("large.jsonl", "{\"id\": 7, \"text\": \"a\"}\n".repeat(1_000_000));
        assertThat(attempt(server.key(), "import", table, folder.resolve("large.jsonl"))
                        .output())
                .contains("already exists");
    }

    @Test
    void importsAFolderAsBlobs() throws IOException, InterruptedException {
        write("media/deep/é b.PNG", "picture");
        write("media/.hidden", "no");
        assertThat(run("import", table, folder.resolve("media"))).startsWith("Imported 1 file into");
        assertThat(run("export", table, "-"))
                .isEqualTo(
                        "{\"path\":\"deep/é b.PNG\",\"media_type\":\"image/png\",\"size\":7,\"content\":{\"data\":\"cGljdHVyZQ==\",\"uri\":null}}");
    }

    @Test
    void readsParquetThatAnotherWriterMade() throws IOException, InterruptedException {
        var schema = new org.apache.iceberg.Schema(
                Types.NestedField.required(1, "day", Types.DateType.get()),
                Types.NestedField.optional(2, "price", Types.DecimalType.of(20, 2)),
                Types.NestedField.optional(
                        3, "tags", Types.MapType.ofOptional(5, 6, Types.StringType.get(), Types.IntegerType.get())),
                Types.NestedField.optional(4, "embedding", Types.ListType.ofRequired(7, Types.FloatType.get())));
        DataFile file = Iceberg.write(
                Iceberg.connect(server).createTable(sandbox.identifier("i"), schema),
                List.of(List.of(LocalDate.of(2027, 1, 2), new BigDecimal("-1.50"), Map.of("a", 1), List.of(0.5f, 2f))));
        run("import", table, Path.of(URI.create(file.location())));
        assertThat(run("export", table, "-"))
                .isEqualTo(
                        "{\"day\":\"2027-01-02\",\"price\":\"-1.50\",\"tags\":[{\"key\":\"a\",\"value\":1}],\"embedding\":[0.5,2.0]}");
        assertThat(run("describe", table)).contains("list of 2 float");
    }

    @Test
    void makesAKeyAndGrantsToIt() throws IOException, InterruptedException {
        sandbox.createLance("t");
        String service = "service:" + sandbox.name();
        String key = run("key", service);
        assertThat(attempt(key, "query", table))
                .isEqualTo(new Server.Run(1, service + " needs the privilege READ on " + table));
        assertThat(run("grant", sandbox.name(), service, "read")).contains(service);
        assertThat(attempt(key, "query", table).output()).contains("row 2");
        assertThat(run("grant", sandbox.name(), service, "read", "--revoke")).doesNotContain(service);
        assertThat(attempt("wrong", "list").output()).contains("does not accept the key");
    }

    @Test
    void fillsADemoThatAnswersItsOwnSuggestion() throws IOException, InterruptedException {
        String demo = sandbox.id("demo");
        assertThat(run("demo", demo)).contains("a whale with a long tooth");
        assertThat(run("query", demo + ".animals", "--about", "a whale with a long tooth", "--limit", 1))
                .contains("narwhal");
        assertThat(Iceberg.read(Iceberg.connect(server).loadTable(sandbox.identifier("demo.field_guide"))))
                .hasSize(30);
        assertThat(sandbox.count(server.request(), "demo.pictures").asString()).isEqualTo("16");
        assertThat(run("query", demo + ".pictures")).containsPattern("circle/blue.png .* blob of [\\d,]+ bytes");
        assertThat(attempt(server.key(), "query", demo + ".field_guide").output())
                .contains("is an Iceberg table");
    }

    @Test
    void writesACompletionScript() throws IOException, InterruptedException {
        Path script = write("completion", run("generate-completion"));
        assertThat(script).content().contains("--dry-run");
        assertThat(new ProcessBuilder("bash", "-n", script.toString()).start().waitFor())
                .isZero();
    }

    @Test
    void namesTheCauseOfAMistake() throws IOException, InterruptedException {
        assertThat(attempt(server.key(), "list", "--url", "localhost:8181").output())
                .startsWith("The server's address must be like");
        assertThat(attempt(server.key(), "export", table, folder.resolve("none/a.parquet")))
                .isEqualTo(new Server.Run(1, "There is no folder " + folder.resolve("none")));
        assertThat(attempt(server.key(), "optimize", table, "--keep-for", 7).output())
                .startsWith("--keep-for must be a period");
        assertThat(run("help", "import")).contains("--mode");
    }

    @Test
    void findsTheServerByItsOwnSettings() throws IOException, InterruptedException {
        Server.Run listed =
                server.run(Map.of("MONODON_PORT", "" + URI.create(server.url()).getPort()), "list");

        assertThat(listed.output()).contains(sandbox.name());
    }
}
