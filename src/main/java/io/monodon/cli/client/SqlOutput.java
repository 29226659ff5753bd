package io.monodon.cli.client;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.transfer.CsvOutput;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/// The forms in which a statement's result goes to standard output. All but a table are streamed.
enum SqlOutput {
    TABLE("application/json"),
    JSON("application/json"),
    JSON_LINES("application/json"),
    CSV(CsvOutput.MEDIA_TYPE),
    ARROW(Ipc.STREAM_TYPE);

    /// Unlike `System.out`, it fails when the disk is full or the reader has gone.
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

    private final String mediaType;

    SqlOutput(String mediaType) {
        this.mediaType = mediaType;
    }

    void run(Client api, JsonNode request) {
        try (InputStream reply = api.download("/api/v1/sql", request, mediaType)) {
            switch (this) {
                case TABLE -> printTable(Client.JSON.readTree(reply));
                case JSON_LINES -> printLines(reply);
                case CSV, ARROW -> reply.transferTo(OUT);
                case JSON -> {
                    reply.transferTo(OUT);
                    OUT.write('\n');
                }
            }
        } catch (IOException e) {
            throw ErrorCode.UNAVAILABLE.error("The result is not whole, as it broke off: " + e.getMessage(), e);
        }
    }

    private static void printTable(JsonNode result) {
        List<String> names = result.path("columns")
                .valueStream()
                .map(column -> column.path("name").asText())
                .toList();
        JsonNode rows = result.path("rows");
        if (result.has("changed_rows") && rows.isEmpty()) {
            System.out.println("Done");
        } else if (result.has("changed_rows")) {
            long changed = result.path("changed_rows").asLong();
            System.out.printf("Changed %,d row%s%n", changed, changed == 1 ? "" : "s");
        } else if (names.equals(List.of("explain_key", "explain_value"))) {
            rows.forEach(row -> System.out.println(
                    Cells.lines(row.valueStream().flatMap(text -> text.asText().lines()))));
        } else {
            System.out.println(Cells.table(names, rows, true));
        }
        warnIfShort(result);
    }

    private static void printLines(InputStream reply) throws IOException {
        ObjectNode rest = Client.object();
        try (JsonParser result = Client.JSON.createParser(reply)) {
            JsonGenerator lines = Client.JSON.createGenerator(OUT).setRootValueSeparator(null);
            for (result.nextToken(); result.nextToken() == JsonToken.FIELD_NAME; ) {
                String field = result.currentName();
                result.nextToken();
                if (!field.equals("rows")) {
                    rest.set(field, result.readValueAsTree());
                    continue;
                }
                while (result.nextToken() == JsonToken.START_OBJECT) {
                    lines.copyCurrentStructure(result);
                    lines.writeRaw('\n');
                }
                lines.flush();
            }
        }
        warnIfShort(rest);
    }

    private static void warnIfShort(JsonNode result) {
        if (result.path("truncated").asBoolean()) {
            System.err.println("The result has more rows than these; raise --max-rows to see them");
        }
    }
}
