package io.monodon.lance.table.commit;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.proto.TransactionProto.Overwrite;
import io.monodon.lance.proto.TransactionProto.ShallowClone;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestBuilder;
import io.monodon.lance.table.ManifestFile;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.Versions;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Turns transactions into versions of one branch: write the transaction, build the manifest, take the next number,
/// and on losing it rebase and try again.
public final class Commits {
    private final TableFiles files;
    private final VersionLog log;
    private final Versions versions;
    /// The first version that was read here. All that is committed later must be on the same branch, not its namesake.
    private final AtomicReference<@Nullable Manifest> origin = new AtomicReference<>();

    public Commits(TableFiles files, VersionLog log) {
        this.files = files;
        this.log = log;
        versions = new Versions(files);
    }

    /// The newest version, if the branch has one.
    public Optional<Snapshot> latest() {
        return latest(log.knownVersion(files));
    }

    /// The newest version, asking storage if the cached one is below `atLeast`.
    public Optional<Snapshot> latest(long atLeast) {
        Optional<Manifest> manifest =
                versions.latest(Math.max(atLeast, log.knownVersion(files)), found -> log.found(files, found));
        manifest.ifPresent(found -> origin.compareAndSet(null, found));
        return manifest.map(found -> new Snapshot(files, found));
    }

    /// Makes version 1 from an overwrite. Empty when another writer made it first.
    public Optional<Snapshot> create(Overwrite content, TableOptions options) {
        Transaction transaction =
                identify(Transaction.newBuilder().setOverwrite(content).build(), 0);
        return publish(ManifestBuilder.first(transaction, options), ManifestNaming.V2, null, false);
    }

    /// Starts this branch or table as a shallow clone. Empty when it already has that version.
    public Optional<Snapshot> createFrom(Snapshot source) {
        var clone = ShallowClone.newBuilder()
                .setShallow(true)
                .setSourceVersion(source.version())
                .setSourcePath(source.files().store().location());
        Optional.ofNullable(source.files().branch()).ifPresent(clone::setSourceBranch);
        Optional.ofNullable(files.branch()).ifPresent(clone::setBranch);
        Transaction transaction =
                identify(Transaction.newBuilder().setShallowClone(clone).build(), source.version());
        return publish(
                ManifestBuilder.cloning(source, transaction), source.manifest().naming(), null, false);
    }

    /// Commits an operation that was worked out from `read`. Empty when it must be redone on a newer version.
    ///
    /// @param keyed whether it inserts rows because it found no others with their keys
    public Optional<Snapshot> commit(Snapshot read, Transaction operation, boolean keyed) {
        log.check(read, operation);
        Transaction transaction = identify(operation, read.version());
        origin.compareAndSet(null, read.manifest());
        Snapshot base = read;
        int failures = 0;
        do {
            // Cleanup leaves gaps, so a free next number would not show that `base` is the newest.
            Snapshot latest = latest(failures == 0 ? base.version() : base.version() + 1)
                    .orElseThrow(() -> files.branch() == null ? versions.notFound(read.version()) : branchGone());
            if (!isSameBranch(read.manifest()) || !isSameBranch(origin.get())) {
                throw branchGone();
            }
            if (latest.version() > base.version()) {
                Optional<Transaction> rebased = Rebase.of(transaction, keyed, base, latest);
                if (rebased.isEmpty()) {
                    return Optional.empty();
                }
                transaction = rebased.get();
                base = latest;
            }
            Manifest previous = base.manifest();
            previous.checkWritable();
            Optional<Snapshot> committed =
                    publish(next(versions, previous, transaction), previous.naming(), previous, !keyed);
            if (committed.isPresent()) {
                return committed;
            }
        } while (Backoff.CONFLICTS.awaitNextTry(++failures));
        throw ErrorCode.CONFLICT.error(
                "Other writers took the next version " + failures + " times in a row; nothing was changed");
    }

    /// A deleted branch takes its files along, and one that is given its name uses the same version numbers.
    private boolean isSameBranch(@Nullable Manifest seen) {
        String name = files.branch();
        if (name == null || seen == null) {
            return true;
        }
        return versions.find(seen.version())
                .map(now -> now.committedAt().equals(seen.committedAt()))
                // Cleanup may have removed it.
                .orElseGet(() -> versions.latest(Long.MAX_VALUE)
                                .filter(head -> head.version() > seen.version())
                                .isPresent()
                        && new Branches(files)
                                .find(name)
                                .filter(branch -> !branch.createdAt().isAfter(seen.committedAt())
                                        && branch.parentVersion() <= seen.version())
                                .isPresent());
    }

    /// Another process can delete the branch between the last look and the publishing.
    private void withdrawIfBranchWent(Manifest published) {
        try {
            if (isSameBranch(origin.get())) {
                return;
            }
            if (versions.find(published.version())
                    .filter(now -> now.committedAt().equals(published.committedAt()))
                    .isPresent()) {
                files.store().delete(published.naming().path(published.version()));
            }
        } catch (MonodonException e) {
            throw ErrorCode.COMMIT_UNKNOWN.error(
                    "Version " + published.version()
                            + " was written, but storage did not say whether its branch is still there: "
                            + e.getMessage(),
                    e);
        }
        versions.forget();
        throw branchGone();
    }

    private MonodonException branchGone() {
        return ErrorCode.BRANCH_NOT_FOUND.error(
                "Branch '" + files.branch() + "' was deleted meanwhile; nothing was changed");
    }

    /// The manifest that an operation makes of `base`, for someone else to publish.
    public byte[] prepare(Snapshot base, Transaction operation) {
        log.check(base, operation);
        base.manifest().checkWritable();
        ManifestFile file = next(versions, base.manifest(), identify(operation, base.version()));
        writeTransaction(files, file);
        return file.encode();
    }

    /// The version that an operation would make of `base`. It is for reading only.
    public Snapshot preview(Snapshot base, Transaction operation) {
        Manifest previous = base.manifest();
        return new Snapshot(files, new Manifest(next(versions, previous, operation), previous.naming(), 0, previous));
    }

    /// Tells the log of a prepared version that has been published. That stands, whatever happens here.
    public void announce(long version) {
        try {
            latest(version).ifPresent(log::committed);
        } catch (MonodonException _) {
            // The next commit tells the log.
        }
    }

    static ManifestFile next(Versions versions, Manifest previous, Transaction transaction) {
        return transaction.hasRestore()
                ? ManifestBuilder.restoring(
                        previous, versions.read(transaction.getRestore().getVersion()), transaction)
                : ManifestBuilder.after(previous, transaction);
    }

    static void writeTransaction(TableFiles files, ManifestFile file) {
        String name = file.manifest().getTransactionFile();
        if (!name.isEmpty()) {
            files.store()
                    .put(
                            TableFiles.TRANSACTIONS + "/" + name,
                            requireNonNull(file.transaction()).toByteArray());
        }
    }

    private static Transaction identify(Transaction operation, long readVersion) {
        return operation.toBuilder()
                .setReadVersion(readVersion)
                .setUuid(TransactionIds.create(readVersion))
                .build();
    }

    private Snapshot readCommitted(long version) {
        try {
            return new Snapshot(files, versions.read(version));
        } catch (MonodonException e) {
            throw ErrorCode.COMMIT_UNKNOWN.error(
                    "Version " + version + " was committed, but cannot be read: " + e.getMessage(), e);
        }
    }

    /// @param handOver whether the transaction alone says all that a rebase must know
    private Optional<Snapshot> publish(
            ManifestFile file, ManifestNaming naming, @Nullable Manifest previous, boolean handOver) {
        byte[] bytes = file.encode();
        var manifest = new Manifest(file, naming, bytes.length, previous);
        writeTransaction(files, file);
        String path = naming.path(manifest.version());
        if (!versions.publish(manifest, () -> log.publish(files, manifest.version(), path, bytes))) {
            OptionalLong later = handOver ? log.handOver(files, manifest.version(), path, bytes) : OptionalLong.empty();
            return later.isEmpty() ? Optional.empty() : Optional.of(readCommitted(later.getAsLong()));
        }
        withdrawIfBranchWent(manifest);
        var snapshot = new Snapshot(files, manifest);
        log.committed(snapshot);
        return Optional.of(snapshot);
    }
}
