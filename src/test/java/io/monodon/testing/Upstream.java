package io.monodon.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.lance.file.page.FileVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/// Moves batches to and from embedded upstream Lance, through [Sdk].
public final class Upstream {
    private Upstream() {}

    /// What a query gave. An empty result has no schema, and a failed one has only its error.
    public record Answer(Schema schema, List<List<Object>> rows, String error) {}

    /// Writes and closes the batches, for `raw.create` or `raw.add`.
    public static Path ipcFile(Path file, BatchStream batches) {
        try (batches;
                OutputStream output = Files.newOutputStream(file)) {
            Ipc.writeFile(batches, output);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Has upstream write the batches, which are closed, as the table `t` of the database in `folder`.
    public static void create(Path folder, FileVersion version, BatchStream batches) {
        Path upload = ipcFile(folder.resolve("rows.arrow"), batches);
        Sdk.run("""
                const storageOptions = { new_table_data_storage_version: args.version };
                await raw.create(await lancedb.connect(args.folder, { storageOptions }), "t", args.upload);
                """, Map.of("folder", folder, "upload", upload, "version", version.label()));
    }

    /// Runs JavaScript expressions that each build a query on `table`, the table `t` of the database in `folder`.
    public static List<Answer> query(Path folder, List<String> queries, BufferAllocator allocator) {
        JsonNode replies = Sdk.run("""
                const table = await (await lancedb.connect(args.folder)).openTable("t");
                const scratch = fs.mkdtempSync(`${args.folder}/answers-`);
                const replies = [];
                for (const query of args.queries) {
                  try {
                    replies.push(await raw.save(new Function("table", `return ${query}`)(table), `${scratch}/${replies.length}`));
                  } catch (error) {
                    replies.push(`${error}`);
                  }
                }
                return replies;
                """, Map.of("folder", folder, "queries", queries));
        return replies.valueStream()
                .map(reply -> reply.isTextual() ? new Answer(null, List.of(), reply.asText()) : read(reply, allocator))
                .toList();
    }

    private static Answer read(JsonNode files, BufferAllocator allocator) {
        Schema schema = null;
        var rows = new ArrayList<List<Object>>();
        for (JsonNode file : files) {
            try (InputStream input = Files.newInputStream(Path.of(file.asText()))) {
                BatchStream batches = Ipc.read(input, allocator);
                schema = batches.schema();
                rows.addAll(RandomData.rows(batches));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Answer(schema, rows, null);
    }

    /// A value as JavaScript source.
    public static String js(Object value) {
        return new ObjectMapper().valueToTree(value).toString();
    }
}
