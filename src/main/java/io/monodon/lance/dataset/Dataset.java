package io.monodon.lance.dataset;

import io.monodon.base.Backoff;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Rollback;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.proto.TransactionProto.Restore;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.commit.Branches;
import io.monodon.lance.table.commit.Commits;
import io.monodon.lance.table.commit.Tags;
import io.monodon.lance.table.commit.VersionLog;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One branch of a table, as one caller may use it. Reads pin a [Snapshot]; writes go through [#change].
public final class Dataset {
    /// Only writers in other processes can force a redo.
    private static final Backoff REDOS = Backoff.CONFLICTS.withTries(30);

    private final Engine engine;
    private final TableFiles files;
    private final VersionLog log;
    private final Commits commits;
    private final @Nullable Request request;

    /// Null unless the caller may write only some rows or columns.
    private final @Nullable Function<Snapshot, WriteRestriction> rules;

    Dataset(
            Engine engine,
            TableFiles files,
            VersionLog log,
            @Nullable Request request,
            @Nullable Function<Snapshot, WriteRestriction> rules) {
        this.rules = rules;
        this.request = request;
        this.engine = engine;
        this.files = files;
        this.log = log;
        commits = new Commits(files, log);
    }

    /// Another branch of the table: main for null.
    public Dataset branch(@Nullable String name) {
        return new Dataset(engine, files.onBranch(name), log, null, rules);
    }

    /// This branch for one request that may have been sent before. If it has made a version after `since`, [#change]
    /// returns that version and plans nothing.
    public Dataset once(UUID requestId, long since) {
        return new Dataset(engine, files, log, new Request(requestId, since), rules);
    }

    /// This branch for a caller whose appends, updates, deletes and merges are held to what `rules` gives for a
    /// version.
    public Dataset restrictedBy(Function<Snapshot, WriteRestriction> rules) {
        return new Dataset(engine, files, log, request, rules);
    }

    /// Null if the caller may write all of it.
    public @Nullable WriteRestriction restrictionOf(Snapshot version) {
        return rules == null ? null : rules.apply(version);
    }

    /// A version with only the columns that the caller may name in a write. It has no rows if it is restricted.
    public Snapshot outlineOf(Snapshot version) {
        return rules == null ? version : version.restricted(rules.apply(version).rows(), List.of());
    }

    /// Whether the request that was given to [#once] has made a version.
    public boolean hasApplied() {
        return request != null && request.findIn(latest(Long.MAX_VALUE)).isPresent();
    }

    public TableFiles files() {
        return files;
    }

    public Commits commits() {
        return commits;
    }

    public Versions versions() {
        return new Versions(files);
    }

    public Tags tags() {
        return new Tags(files);
    }

    public Branches branches() {
        return new Branches(files);
    }

    public Snapshot latest() {
        return latest(0);
    }

    /// The newest version, asking storage if the cached one is below `atLeast`.
    public Snapshot latest(long atLeast) {
        return commits.latest(atLeast).orElseThrow(this::noVersion);
    }

    private MonodonException noVersion() {
        if (files.branch() != null) {
            return Branches.notFound(files.branch());
        }
        long known = log.knownVersion(files);
        return ErrorCode.INVALID_STATE.error(
                known == 0
                        ? "The table is declared, but nothing has been written to it yet"
                        : "The table had reached version %d, but its folder now holds none: its files were removed or moved"
                                .formatted(known));
    }

    public Snapshot at(long version) {
        return new Snapshot(files, versions().find(version).orElseThrow(() -> {
            // A missing branch is the better explanation.
            latest();
            return versions().notFound(version);
        }));
    }

    public Snapshot tagged(String name) {
        Tags.Tag tag = tags().read(name);
        return branch(tag.branch()).at(tag.version());
    }

    public void createBranch(String name, Snapshot source) {
        branches().create(name, source, log);
    }

    /// Waits for this process's earlier writers, works an operation out from the newest version and commits it. If a
    /// writer elsewhere spoils it, `plan` runs again. Returns the new version, or the one read when `plan` is
    /// empty.
    public Snapshot change(Cancellation cancellation, Function<Snapshot, Optional<Change>> plan) {
        WriteQueue queue = queue();
        cancellation.lock(queue.turn());
        try {
            int failures = 0;
            do {
                cancellation.checkNow();
                Snapshot read = latest();
                read.manifest().checkWritable();
                Optional<Snapshot> done = request == null
                        ? commit(read, plan.apply(read))
                        : request.findIn(read)
                                .or(() -> commit(read, plan.apply(read).map(request::mark)));
                if (done.isPresent()) {
                    return done.get();
                }
            } while (REDOS.awaitNextTry(++failures));
            throw ErrorCode.CONFLICT.error(
                    "Other writers changed the same rows " + failures + " times in a row; nothing was changed");
        } finally {
            queue.turn().unlock();
            // The engine holds the queue only weakly.
            Reference.reachabilityFence(queue);
        }
    }

    /// As [#change(Cancellation, Function)], for an operation on new files, which `rollback` deletes if it does not
    /// apply.
    public Snapshot change(Cancellation cancellation, Rollback rollback, Function<Snapshot, Optional<Change>> plan) {
        return rollback.commit(() -> change(cancellation, read -> rollback.plan(() -> plan.apply(read))));
    }

    private Optional<Snapshot> commit(Snapshot read, Optional<Change> planned) {
        return planned.map(change -> commits.commit(read, change.transaction(), change.keyed()))
                .orElse(Optional.of(read));
    }

    /// Makes an earlier version's content the newest.
    public Snapshot restore(long version, Cancellation cancellation) {
        at(version);
        return change(
                cancellation,
                _ -> Change.of(
                        Transaction.newBuilder().setRestore(Restore.newBuilder().setVersion(version))));
    }

    /// Another table, in a folder within this one's, whose commits go straight to storage.
    public Dataset within(String path) {
        return engine.open(files.root().child(path), files.basePaths(), VersionLog.DIRECT);
    }

    WriteQueue queue() {
        return engine.queueOf(files);
    }
}
