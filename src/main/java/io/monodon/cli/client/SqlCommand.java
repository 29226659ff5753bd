package io.monodon.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.app.Settings;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "sql", description = "Runs one SQL statement over tables of both formats, or opens a prompt.")
public final class SqlCommand extends ClientCommand {
    private static final long MOST_TABLE_ROWS = 1000;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "STATEMENT",
            arity = "0..1",
            description = "Without it or --file, standard input is read, or in a terminal a prompt opens.")
    private @Nullable String statement;

    @Option(names = "--file", description = "A file that holds the statement.")
    private @Nullable Path file;

    @Option(names = "--param", paramLabel = "NAME=TEXT", description = "Text for $NAME in the statement.")
    private @Nullable Map<String, String> texts;

    @Option(
            names = "--parameters",
            paramLabel = "JSON",
            description = "Values of any type: an array for ? or $1, or an object for $NAME.")
    private @Nullable String values;

    @Option(names = "--namespace", description = "Where a table lies that is named without one.")
    private @Nullable String namespace;

    @Option(names = "--format", description = "table, jsonl, csv or arrow. Default: table")
    private @Nullable String format;

    @Option(
            names = "--max-rows",
            paramLabel = "NUMBER",
            description = "The most rows to give. Default: " + MOST_TABLE_ROWS + " in a table, and otherwise all.")
    private @Nullable Long maxRows;

    @Option(names = "--timeout", paramLabel = "PERIOD", description = "Stops the statement after a time such as 30s.")
    private @Nullable String timeout;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        require(statement == null || file == null, "Give a statement or --file, not both");
        require(texts == null || values == null, "Give --param or --parameters, not both");
        require(format == null || !wantsJson(), "Give --format or --json, not both");
        SqlOutput output = wantsJson() ? SqlOutput.JSON : output();
        ObjectNode body = Client.object().put("namespace", namespace).set("parameters", parameters());
        body.put("max_rows", maxRows == null && output == SqlOutput.TABLE ? Long.valueOf(MOST_TABLE_ROWS) : maxRows);
        if (timeout != null) {
            body.put("timeout_ms", Settings.period("--timeout", timeout).toMillis());
        }
        if (statement != null || file != null || !inTerminal()) {
            output.run(api, body.put("query", statement != null ? statement : read()));
            return;
        }
        require(output == SqlOutput.TABLE, "The prompt shows tables; give a statement for another format");
        // A wrong key or address shows now, and not after the first statement has been typed.
        var _ = api.get("/api/v1/me");
        new SqlPrompt(query -> output.run(api, body.put("query", query))).run();
    }

    @SuppressWarnings("SystemConsoleNull") // From JDK 25 on, there is no console without a terminal.
    private static boolean inTerminal() {
        return System.console() != null;
    }

    private SqlOutput output() {
        return switch (Objects.requireNonNullElse(format, "table")) {
            case "table" -> SqlOutput.TABLE;
            case "jsonl" -> SqlOutput.JSON_LINES;
            case "csv" -> SqlOutput.CSV;
            case "arrow" -> SqlOutput.ARROW;
            default -> throw mistake("--format is table, jsonl, csv or arrow, not '" + format + "'");
        };
    }

    private @Nullable JsonNode parameters() {
        if (values == null) {
            return texts == null ? null : Client.JSON.valueToTree(texts);
        }
        try {
            // Numbers go on with the digits that they were given.
            return Client.JSON
                    .reader()
                    .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readTree(values);
        } catch (JsonProcessingException e) {
            throw mistake("--parameters is not JSON: " + e.getOriginalMessage());
        }
    }

    private String read() throws IOException {
        if (file != null && (!Files.exists(file) || Files.isDirectory(file))) {
            throw ErrorCode.INVALID_INPUT.error("There is no file " + file);
        }
        byte[] bytes = file == null ? System.in.readAllBytes() : Files.readAllBytes(file);
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID_INPUT.error("The statement is not in UTF-8", e);
        }
    }

    private void require(boolean holds, String message) {
        if (!holds) {
            throw mistake(message);
        }
    }

    private ParameterException mistake(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
