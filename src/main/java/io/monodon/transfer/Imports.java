package io.monodon.transfer;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Catalog;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.TableCreation;
import io.monodon.tables.lance.Uploads;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Makes or fills a Lance table from files, in one commit.
@Singleton
public record Imports(
        Gatekeeper gatekeeper, Catalog catalog, LanceTables tables, TableCreation creation, Uploads uploads) {
    public enum Mode {
        CREATE,
        APPEND,
        OVERWRITE;

        public static Mode fromString(String text) {
            return Stream.of(values())
                    .filter(mode -> mode.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                            "The mode is create, append or overwrite, not '" + text + "'"));
        }
    }

    /// @param file the name of the one file that the body is, or null if it is a tar archive

    public record Request(
            Caller caller, Name table, Mode mode, @Nullable String file, ImportOptions options) {}

    /// The lists are those of an [ImportReport].
    public record Imported(
            long version, long rows, List<String> skipped, Map<String, String> renamed, List<String> notes) {}

    public Imported run(Request request, InputStream body, Execution execution) {
        OpenTable table = admit(request);
        Schema known = table != null && request.mode() == Mode.APPEND && !table.isOnlyDeclared()
                ? table.dataset().outlineOf(table.dataset().latest()).schema().toArrow()
                : null;
        var archive = new Archive(body, request.file());
        try (var files = new RowFiles(request.options(), execution);
                BatchStream source = files.read(archive, known)) {
            var rows = new LongAdder();
            BatchStream counted = Batches.stream(
                    source.schema(),
                    () -> {
                        Batch batch = source.next();
                        rows.add(batch == null ? 0 : batch.rowCount());
                        return batch;
                    },
                    () -> {});
            long version = table == null
                    ? create(request, counted, execution)
                    : uploads.insert(table, request.mode() == Mode.OVERWRITE, counted, execution)
                            .snapshot()
                            .version();
            ImportReport report = files.report();
            return new Imported(version, rows.sum(), report.skipped(), report.renamed(), report.notes());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /// The table, or null if it is to be made. Nothing of the body is read before this.
    private @Nullable OpenTable admit(Request request) {
        Name name = request.table();
        if (request.mode() != Mode.CREATE) {
            Permit permit = gatekeeper.underRules().admit(request.caller(), Action.WRITE, name);
            if (request.mode() == Mode.APPEND || permit.find().isPresent()) {
                return tables.open(permit, null);
            }
        }
        Permit permit = gatekeeper.admit(request.caller(), Action.CREATE, name);
        if (permit.find().isPresent()) {
            permit.checkFree(Kind.LANCE_TABLE);
        }
        return null;
    }

    private long create(Request request, BatchStream rows, Execution execution) {
        catalog.ensureNamespace(request.caller(), request.table().parent(), request.table());
        return creation.create(
                        new TableCreation.Request(request.caller(), request.table(), CreateMode.CREATE, Map.of()),
                        Map.of(),
                        rows,
                        execution)
                .version();
    }

    static MonodonException unreadable(IOException failure) {
        return ErrorCode.INVALID_INPUT.error(
                "The upload could not be taken whole; unless it is a tar archive, give its file's name: "
                        + failure.getMessage(),
                failure);
    }
}
