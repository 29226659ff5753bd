package io.monodon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// `monodon sql`, as a process against a server.
class SqlCommandIT {
    private static final String ENDLESS = "SELECT max(hash(range)) FROM range(1000000000000)";

    private final Server server = Server.shared();

    @TempDir
    Path folder;

    private record Run(int status, String output, String errors) {}

    private ProcessBuilder command(List<String> words) {
        var command = new ProcessBuilder(words);
        command.environment()
                .putAll(Map.of(
                        "MONODON_URL",
                        server.url(),
                        "MONODON_KEY",
                        server.key(),
                        "HOME",
                        folder.toString(),
                        "TERM",
                        "xterm"));
        return command;
    }

    private Run sql(String input, String... words) throws IOException, InterruptedException {
        int status = command(Stream.concat(Stream.of("./monodon", "sql"), Stream.of(words))
                        .toList())
                .redirectInput(Files.writeString(folder.resolve("in"), input).toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start()
                .waitFor();
        return new Run(
                status,
                new String(Files.readAllBytes(folder.resolve("out")), UTF_8),
                Files.readString(folder.resolve("errors")));
    }

    @Test
    void takesAStatementAndItsParametersInEachWay() throws IOException, InterruptedException {
        Sandbox sandbox = Sandbox.create(server);
        sandbox.createLance("t");
        assertThat(sql(
                        "",
                        "SELECT id, $zip AS zip FROM t ORDER BY id",
                        "--namespace",
                        sandbox.name(),
                        "--param",
                        "zip=01067\033",
                        "--max-rows",
                        "2"))
                .isEqualTo(new Run(0, """
                        id  zip
                        --  ------
                        0   01067
                        1   01067
                        """, "The result has more rows than these; raise --max-rows to see them\n"));
        assertThat(sql(
                        "SELECT ? + range AS n, ? AS list, 'é' AS text FROM range(2);\n",
                        "--parameters",
                        "[1, [0.5]]",
                        "--format",
                        "jsonl"))
                .isEqualTo(new Run(0, """
                        {"n":1,"list":[0.5],"text":"é"}
                        {"n":2,"list":[0.5],"text":"é"}
                        """, ""));
        Path file = Files.writeString(folder.resolve("query.sql"), "\uFEFF-- All\nSELECT range FROM range(5000)");
        assertThat(sql("", "--file", file.toString(), "--format", "arrow").status())
                .isZero();
        try (var allocator = new RootAllocator();
                var rows = new ArrowStreamReader(Files.newInputStream(folder.resolve("out")), allocator)) {
            int count = 0;
            while (rows.loadNextBatch()) {
                count += rows.getVectorSchemaRoot().getRowCount();
            }
            assertThat(count).isEqualTo(5000);
        }
    }

    @Test
    void writesCsvInWhichNoTextIsAFormula() throws IOException, InterruptedException {
        String query = """
                SELECT * FROM (VALUES
                  ('=1+1', -1.5, DATE '2027-01-02', [1, NULL], from_base64('+/8=')),
                  (' @a', -2, NULL, [], NULL), ('-2', NULL, NULL, NULL, NULL), ('＋1', 0, NULL, NULL, NULL),
                  (chr(9), 0, NULL, NULL, NULL), ('a,"b"' || chr(10) || 'é-1', 0, NULL, NULL, NULL),
                  ('', 0, NULL, NULL, NULL), (NULL, 0, NULL, NULL, NULL)) AS t ("+text", n, day, list, bytes)""";
        assertThat(sql(query, "--format", "csv").output().split("\r\n"))
                .containsExactly(
                        "\"'+text\",\"n\",\"day\",\"list\",\"bytes\"",
                        "\"'=1+1\",-1.5,2027-01-02,\"[1,null]\",\"'+/8=\"",
                        "\"' @a\",-2.0,,[],",
                        "\"'-2\",,,,",
                        "\"'＋1\",0.0,,,",
                        "\"'\t\",0.0,,,",
                        "\"a,\"\"b\"\"\né-1\",0.0,,,",
                        "\"\",0.0,,,",
                        ",0.0,,,");
    }

    @Test
    void exitsWithTheCauseOfAFailure() throws IOException, InterruptedException {
        Run mistake = sql("SELECT\n  nothing_here");
        assertThat(mistake).extracting(Run::status, Run::output).containsExactly(1, "");
        assertThat(mistake.errors()).endsWith("(line 2, column 3)\n");
        Run late = sql(
                "SELECT CASE WHEN range < 3000000 THEN range ELSE error('late') END FROM range(4000000)",
                "--format",
                "csv");
        assertThat(late.status()).isOne();
        assertThat(late.errors()).startsWith("The result is not whole");
        assertThat(sql(ENDLESS, "--timeout", "1s").errors()).contains("timeout");
        assertThat(sql("", "SELECT 1", "--format", "xml").status()).isEqualTo(2);
    }

    /// `script` gives the command a terminal.
    @Test
    @EnabledOnOs(OS.LINUX)
    void promptsUntilItIsLeft() throws IOException, InterruptedException {
        Process prompt = command(List.of("script", "-qec", "stty rows 24 cols 200; exec ./monodon sql", "/dev/null"))
                .start();
        try {
            type(prompt, "", "sql> ");
            type(prompt, "SELECT length('a;\\b!\r", " > ");
            type(prompt, "') * 1000 AS n;\r", "6000", "sql> ");
            type(prompt, "SELECT gone; SELECT 1;\r", "(line 1, column 8)", "sql> ");
            type(prompt, "SELECT 7 * 6 AS n; " + ENDLESS + ";\r", "42\r\n");
            await().pollDelay(Duration.ofMillis(500)).until(prompt::isAlive);
            type(prompt, "\003", "Cancelled", "sql> ");
            type(prompt, "half a statement", "statement");
            type(prompt, "\003", "sql> ");
            type(prompt, "\020\020\020\r", "6000", "sql> ");
            type(prompt, "\004");
            assertThat(prompt.waitFor()).isZero();
        } finally {
            prompt.destroy();
        }
        assertThat(folder.resolve(".monodon/sql_history")).content().contains("SELECT gone");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(".monodon"))))
                .isEqualTo("rwx------");
    }

    private static void type(Process prompt, String keys, String... awaited) throws IOException {
        prompt.outputWriter(UTF_8).append(keys).flush();
        var screen = new ByteArrayOutputStream();
        if (awaited.length > 0) {
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                screen.write(prompt.getInputStream()
                        .readNBytes(prompt.getInputStream().available()));
                assertThat(screen.toString(UTF_8)).containsSubsequence(awaited);
            });
        }
    }
}
