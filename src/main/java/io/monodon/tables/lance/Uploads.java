package io.monodon.tables.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.TableChange;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.dataset.StagedVersion;
import io.monodon.lance.dataset.Written;
import io.monodon.lance.dataset.edit.ChangedRows;
import io.monodon.lance.dataset.edit.MergeClauses;
import io.monodon.lance.dataset.edit.MergeInserts;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TransactionProto.Overwrite;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;

/// Inserts, in one request or in parts. Parts are recorded in the table's storage, so any replica can take any of them.
@Singleton
public final class Uploads {

    private static final String OPEN = "open";
    private static final String CLAIM = "completing";
    private static final String DONE = "done";

    private static final String PARTS = TableFiles.UPLOAD_PARTS;

    private final ByteQuotas quotas;

    Uploads(ByteQuotas quotas) {
        this.quotas = quotas;
    }

    /// An insert into a table that is only declared creates it.
    public Written insert(OpenTable table, boolean overwrite, BatchStream rows, Execution execution) {
        BatchStream upload = quotas.watch(table.permit(), rows);
        boolean creates = table.dataset().files().branch() == null && table.isOnlyDeclared();
        if (creates || overwrite) {
            table.permit().demandWhole();
        }
        if (creates) {
            return Overwrites.create(
                    table.dataset(),
                    upload,
                    NewTableOptions.of(table.permit(), table.properties(), Map.of()),
                    execution);
        }
        return overwrite
                ? Overwrites.run(table.dataset(), upload, execution)
                : Appends.run(table.dataset(), upload, execution);
    }

    /// A merge into a table that is only declared first gives it the upload's schema.
    public ChangedRows merge(OpenTable table, MergeClauses clauses, BatchStream upload, Execution execution) {
        if (table.dataset().files().branch() == null && table.isOnlyDeclared()) {
            insert(table, false, Batches.stream(upload.schema(), List.of()), execution);
        }
        boolean adds = clauses.updateMatched() || clauses.insertUnmatched();
        return MergeInserts.run(
                table.dataset(), clauses, adds ? quotas.watch(table.permit(), upload) : upload, execution);
    }

    public UUID start(OpenTable table) {
        table.dataset().latest().manifest().checkWritable();
        UUID id = UUID.randomUUID();
        folder(table, id).put(OPEN, new byte[0]);
        return id;
    }

    /// Marks a part as begun, so that the upload cannot be completed unless it arrives whole, and returns what writes
    /// its rows. A part that is sent again replaces itself.
    public BiConsumer<BatchStream, Execution> beginPart(OpenTable table, UUID id, String part, boolean overwrite) {
        if (overwrite) {
            table.permit().demandWhole();
        }
        ObjectStore folder = opened(table, id);
        String path = PARTS + "/" + UUID.nameUUIDFromBytes(part.getBytes(UTF_8));
        folder.put(path, new byte[0]);
        Dataset dataset = table.dataset();
        return (sent, execution) -> {
            // Parts take room whether or not their upload is ever completed.
            quotas.checkGrowth(table.permit(), 0);
            BatchStream upload = quotas.watch(table.permit(), sent);
            StagedRows rows = overwrite
                    ? Overwrites.stage(dataset, upload, execution)
                    : Appends.stage(dataset, upload, execution);
            folder.put(path, new Part(rows, overwrite, Instant.now()).encode());
        };
    }

    /// Commits all parts as one version. After any failure the parts stay, and a repeated call commits them only if
    /// no earlier one has.
    public long complete(OpenTable table, UUID id, Cancellation cancellation) {
        ObjectStore folder = folder(table, id);
        Optional<Long> done = number(folder, DONE);
        if (done.isPresent()) {
            return done.get();
        }
        if (folder.stat(CLAIM).isEmpty()) {
            // A part that is found wanting now can still be sent again.
            var _ = merge(opened(table, id), folder.list(PARTS));
            var _ = folder.putIfAbsent(
                    CLAIM, Long.toString(table.dataset().latest().version()).getBytes(UTF_8));
        }
        long version = completing(table, id)
                .orElseThrow(() -> closed(id))
                .change(cancellation, read -> {
                    Optional<Part> parts = merge(folder, folder.list(PARTS));
                    // Otherwise an abort has begun to delete them, and these may be only some.
                    if (folder.stat(OPEN).isEmpty()) {
                        throw closed(id);
                    }
                    if (parts.filter(Part::overwrite).isPresent()) {
                        table.permit().demandWhole();
                    }
                    return parts.flatMap(all -> all.rows().onto(read, all.overwrite()));
                })
                .version();
        finish(folder, version);
        return version;
    }

    /// The table, on which the upload applies at most once, if a call has begun to complete it. That call's claim holds
    /// the version that it saw.
    private static Optional<Dataset> completing(OpenTable table, UUID id) {
        Dataset dataset = table.dataset();
        return number(folder(table, id), CLAIM).map(since -> {
            if (dataset.latest().version() > since
                    && dataset.versions().describe(since + 1).isEmpty()) {
                throw ErrorCode.INVALID_STATE.error("An earlier call may have completed upload " + id
                        + ", but the versions that would show it have expired");
            }
            return dataset.once(id, since);
        });
    }

    private static Optional<Long> number(ObjectStore folder, String file) {
        return folder.find(file).filter(bytes -> bytes.length > 0).map(bytes -> Long.valueOf(new String(bytes, UTF_8)));
    }

    private static void finish(ObjectStore folder, long version) {
        try {
            folder.put(DONE, Long.toString(version).getBytes(UTF_8));
            folder.deleteFolder(PARTS);
        } catch (MonodonException _) {
            // The commit has applied and must not be reported as failed. The claim still stops a second one.
        }
    }

    /// Takes an upload for a commit of several tables, so that no other call completes it.
    public Claimed claimForJointCommit(OpenTable table, UUID id) {
        return new Claimed(table, folder(table, id), claim(table, id));
    }

    public record Claimed(OpenTable table, ObjectStore folder, List<ObjectInfo> sent) {
        /// The change that adds its rows to the table as that is now.
        public TableChange nextVersion() {
            Part all = merge(folder, sent)
                    .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                            "The upload to " + table.permit().name() + " has no parts"));
            StagedVersion next = StagedVersion.of(table.dataset(), all.rows(), all.overwrite());
            return CatalogLog.change(
                    table.permit(), table.dataset().files(), next.version(), next.path(), next.manifest());
        }

        public void finish(long version) {
            Uploads.finish(folder, version);
            table.dataset().commits().announce(version);
        }

        /// Opens the upload again, after a commit that is known to have failed.
        public void release() {
            folder.delete(CLAIM);
        }
    }

    private static Optional<Part> merge(ObjectStore folder, List<ObjectInfo> sent) {
        if (sent.isEmpty()) {
            return Optional.empty();
        }
        if (sent.stream().anyMatch(part -> part.size() == 0)) {
            throw ErrorCode.INVALID_INPUT.error("A part of this upload has not arrived whole; no rows were added");
        }
        List<Part> parts = read(folder, sent);
        Part first = parts.getFirst();
        if (parts.stream()
                .anyMatch(part -> part.overwrite() != first.overwrite()
                        || !part.rows().schema().equals(first.rows().schema()))) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The parts of this upload differ in mode or schema; no rows were added");
        }
        var rows = new StagedRows(
                first.rows().schema(),
                first.rows().fileVersion(),
                parts.stream().flatMap(part -> part.rows().fragments().stream()).toList());
        return Optional.of(new Part(rows, first.overwrite(), first.received()));
    }

    public void abort(OpenTable table, UUID id) {
        ObjectStore folder = folder(table, id);
        Optional<Dataset> begun = completing(table, id);
        if (begun.isEmpty()) {
            discard(table, folder, claim(table, id));
        } else if (folder.stat(DONE).isPresent() || begun.get().hasApplied()) {
            throw closed(id);
        }
        // A call that failed may yet commit the parts, so then their rows are left to the cleanup of orphans.
        folder.delete(OPEN);
        folder.deleteFolder("");
    }

    private static void discard(OpenTable table, ObjectStore folder, List<ObjectInfo> sent) {
        read(folder, sent)
                .forEach(part -> FragmentWriter.discard(
                        table.dataset().files(), part.rows().fragments()));
    }

    private static List<Part> read(ObjectStore folder, List<ObjectInfo> sent) {
        return sent.stream()
                .filter(file -> file.size() > 0)
                .map(file -> Part.decode(folder.read(file.path())))
                .sorted(Comparator.comparing(Part::received))
                .toList();
    }

    /// Only one call may commit or delete an upload's files.
    private static List<ObjectInfo> claim(OpenTable table, UUID id) {
        ObjectStore folder = opened(table, id);
        if (!folder.putIfAbsent(CLAIM, new byte[0])) {
            throw closed(id);
        }
        return folder.list(PARTS);
    }

    private static ObjectStore opened(OpenTable table, UUID id) {
        ObjectStore folder = folder(table, id);
        if (folder.stat(OPEN).isEmpty() || folder.stat(CLAIM).isPresent()) {
            throw closed(id);
        }
        return folder;
    }

    private static MonodonException closed(UUID id) {
        return ErrorCode.INVALID_INPUT.error(
                "Upload " + id + " is not open: it was never started, or has been completed or aborted");
    }

    private static ObjectStore folder(OpenTable table, UUID id) {
        return table.dataset().files().store().child(TableFiles.UPLOADS + "/" + id);
    }

    /// Stored as the transaction that would commit it alone, with the rest in that transaction's properties.
    private record Part(StagedRows rows, boolean overwrite, Instant received) {
        byte[] encode() {
            return Transaction.newBuilder()
                    .setOverwrite(rows.asOverwrite())
                    .putAllProperties(Map.of(
                            "overwrite",
                            Boolean.toString(overwrite),
                            "version",
                            rows.fileVersion().label(),
                            "received",
                            received.toString()))
                    .build()
                    .toByteArray();
        }

        static Part decode(byte[] bytes) {
            try {
                Transaction stored = Transaction.parseFrom(bytes);
                Overwrite content = stored.getOverwrite();
                LanceSchema schema = LanceSchema.fromStored(content.getFieldsList(), content.getSchemaMetadataMap());
                return new Part(
                        new StagedRows(
                                schema,
                                FileVersion.parse(stored.getPropertiesOrThrow("version")),
                                content.getFragmentsList()),
                        Boolean.parseBoolean(stored.getPropertiesOrThrow("overwrite")),
                        Instant.parse(stored.getPropertiesOrThrow("received")));
            } catch (InvalidProtocolBufferException e) {
                throw ErrorCode.DAMAGED_FILE.error("The record of an uploaded part is damaged", e);
            }
        }
    }
}
