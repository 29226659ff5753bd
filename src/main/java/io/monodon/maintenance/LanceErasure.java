package io.monodon.maintenance;

import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.StoredVersion;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.dataset.cleanup.Cleanup;
import io.monodon.lance.dataset.cleanup.Erasure;
import io.monodon.lance.dataset.edit.Replacements;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.storage.ObjectStore;
import io.monodon.tables.lance.OpenTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Erases in one branch of a Lance table.
final class LanceErasure implements Erasable {
    private static final Pattern PART = Pattern.compile("(.*/)" + TableFiles.UPLOAD_PARTS + "/[^/]+");

    private final OpenTable table;
    private final Dataset dataset;
    private final String filter;
    private final boolean named;
    private final LanceCleanup cleanup;
    private final Instant orphansBefore;
    private final Execution execution;

    /// 0 until it has been rewritten.
    private long clean;

    /// @param named whether the filter was meant for this table
    LanceErasure(
            OpenTable table,
            String filter,
            boolean named,
            LanceCleanup cleanup,
            Instant orphansBefore,
            Execution execution) {
        this.table = table;
        this.filter = filter;
        this.named = named;
        this.cleanup = cleanup;
        this.orphansBefore = orphansBefore;
        this.execution = execution;
        dataset = table.dataset();
    }

    Dataset dataset() {
        return dataset;
    }

    Erasure erasure(RowTrace trace) {
        return new Erasure(dataset, filter, version -> trace.touches(new LanceVersion(version)), execution);
    }

    @Override
    public LanceVersion latest() {
        return new LanceVersion(dataset.latest(Long.MAX_VALUE));
    }

    @Override
    public Stream<StoredVersion> history() {
        return Stream.concat(Stream.of(latest()), Erasure.versions(dataset).map(LanceVersion::new));
    }

    @Override
    public boolean holds(RowTrace trace) {
        return erasure(trace).isHeldBy(dataset);
    }

    @Override
    public void delete(RowTrace trace, Progress progress) {
        Function<Snapshot, long[]> addresses = read -> {
            var version = new LanceVersion(read);
            return version.parts(List.of()).stream()
                    .flatMapToLong(part -> trace.live(version, part).erased().stream()
                            .mapToLong(offset -> RowAddress.of(part.fragmentId(), offset)))
                    .toArray();
        };
        // Other writers wait for the commit, so the rows are looked for before it.
        var _ = addresses.apply(dataset.latest());
        progress.beforeCommit();
        if (named) {
            erasure(trace).delete();
        } else {
            Replacements.run(dataset, List.of(), addresses, Map.of(ViewColumns.REFRESH, "erasure"), execution);
        }
    }

    @Override
    public void rewrite(Progress progress) {
        clean = Erasure.rewrite(dataset, progress, execution).version();
    }

    @Override
    public void expire(Progress progress, Counts removed) {
        Staging.deleteAll(dataset);
        Cleanup.Retention earlier = (branch, version, _, _) ->
                Objects.equals(branch, dataset.files().branch()) && version < clean;
        removed.add(
                "versions",
                cleanup.expire(table.permit(), earlier, orphansBefore, execution.cancellation())
                        .versions());
    }

    @Override
    public void sweep(Instant before, Counts removed) {
        table.store().deleteUnfinished(before);
        cleanup.sweep(table.permit(), execution.cancellation(), removed);
    }

    @Override
    public Set<String> blockers(RowTrace trace) {
        Set<String> blockers = erasure(trace).blockers();
        ComputedColumn.of(dataset.latest().schema()).stream()
                .filter(column -> Erasure.quotes(column.sql(), filter))
                .forEach(column -> blockers.add("expression of column " + column.name()));
        return blockers;
    }

    @Override
    public List<String> uncommitted(Instant before) {
        ObjectStore store = table.store();
        Stream<String> uploads = store.list("").stream()
                .filter(file -> file.modified().isBefore(before))
                .map(file -> PART.matcher(file.path()))
                .filter(part -> part.matches() && part.group(1).contains(TableFiles.UPLOADS + "/"))
                .map(part -> part.group(1));
        return Stream.concat(
                        uploads,
                        cleanup.uncommittedFiles(table.permit(), before, execution.cancellation()).stream()
                                .filter(this::mayHoldValues))
                .distinct()
                .sorted()
                .toList();
    }

    /// Each commit that loses a race leaves files, which mostly hold only row numbers.
    private boolean mayHoldValues(String unit) {
        if (unit.endsWith(".txn")) {
            try {
                Transaction lost =
                        Transaction.parseFrom(table.store().find(unit).orElse(new byte[0]));
                return Erasure.quotes(lost, filter);
            } catch (InvalidProtocolBufferException _) {
                return true;
            }
        }
        return !unit.matches("(.*/)?(" + TableFiles.DELETIONS + "|" + TableFiles.UPLOADS + ")/[^/]+");
    }
}
