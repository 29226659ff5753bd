package io.monodon.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Python;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the examples of the first pages that a newcomer reads. A comment on a line of its own is part of the output.
class ExamplesIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(sh|js|python)\n(.*?)```");
    private static final Pattern EXPECTED = Pattern.compile("(?m)^(?:#|//) (.*)$");

    @Test
    void runAsTheyAreWritten(@TempDir Path folder) throws IOException, InterruptedException {
        try (Server server = Server.start(Map.of())) {
            link(server, folder);
            run(server, folder, "bash", String.join("", blocks("docs/tutorial.md", "sh")));
            runEach(server, folder, "node", blocks("docs/clients.md", "js"));
        }
    }

    @Test
    @Tag("partner")
    void runAsTheyAreWrittenInPython(@TempDir Path folder) throws IOException, InterruptedException {
        try (Server server = Server.start(Map.of())) {
            link(server, folder);
            runEach(server, folder, Python.PROGRAM, blocks("README.md", "python"));
            run(server, folder, "bash", "./monodon demo");
            // Ray must be kept to the loopback address, so test_lance_ray.py runs its example.
            List<String> examples = blocks("docs/clients.md", "python").stream()
                    .filter(example -> !example.contains("lance_ray"))
                    .toList();
            runEach(server, folder, Python.PROGRAM, examples);
        }
    }

    /// These pages are each one sitting at Python's prompt, with a shell beside it.
    @Test
    @Tag("partner")
    void runInOrder(@TempDir Path folder) throws IOException, InterruptedException {
        try (Server server = Server.start(Map.of())) {
            link(server, folder);
            for (String page : List.of("docs/tutorial.md", "docs/python.md")) {
                String script = BLOCK.matcher(Files.readString(Path.of(page)))
                        .results()
                        .map(block -> block.group(1).equals("sh") ? inShell(block.group(2)) : block.group(2))
                        .collect(Collectors.joining());
                run(server, folder, Python.PROGRAM, script);
            }
        }
    }

    private static String inShell(String commands) {
        return "import subprocess\nsubprocess.run(['bash', '-euc', r'''%s'''], check=True)\n".formatted(commands);
    }

    private static void link(Server server, Path folder) throws IOException {
        Files.createSymbolicLink(folder.resolve("data"), server.dataDir());
        Files.createSymbolicLink(
                folder.resolve("node_modules"), Path.of("node_modules").toAbsolutePath());
        Files.createSymbolicLink(folder.resolve("monodon"), Path.of("monodon").toAbsolutePath());
    }

    private static void runEach(Server server, Path folder, String program, List<String> scripts)
            throws IOException, InterruptedException {
        assertThat(scripts).isNotEmpty();
        for (String script : scripts) {
            run(server, folder, program, script);
        }
    }

    private static List<String> blocks(String page, String language) throws IOException {
        return BLOCK.matcher(Files.readString(Path.of(page)))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    private static void run(Server server, Path folder, String program, String script)
            throws IOException, InterruptedException {
        String start = program.equals("bash") ? "set -euo pipefail\n" : "";
        Path file = Files.writeString(
                folder.resolve("example.mjs"), start + script.replace("http://127.0.0.1:8181", server.url()));
        var command = new ProcessBuilder(program, file.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        command.environment().keySet().removeIf(name -> name.startsWith("MONODON_"));
        command.environment().putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()));
        command.environment().putAll(Python.ENVIRONMENT);
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output)
                .containsSubsequence(Stream.concat(
                                Stream.of(""),
                                EXPECTED.matcher(script).results().map(comment -> comment.group(1)))
                        .toList());
    }

    @Test
    void linkOnlyToFilesAndHeadingsThatExist() throws IOException {
        var broken = new ArrayList<String>();
        try (Stream<Path> top = Files.list(Path.of("."));
                Stream<Path> docs = Files.list(Path.of("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                for (MatchResult link : Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)")
                        .matcher(Files.readString(page))
                        .results()
                        .toList()) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    if (!Files.exists(target)
                            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                        broken.add(page + " " + link.group());
                    }
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
