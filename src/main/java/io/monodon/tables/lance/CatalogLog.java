package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.Committer;
import io.monodon.catalog.TableChange;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.VersionLog;
import java.util.stream.Stream;

/// Sends a table's commits through the catalog, which orders them across replicas.
final class CatalogLog implements VersionLog {
    private final Committer committer;
    private final JobQueue jobs;
    private final Permit permit;
    /// The head of main, as this caller last heard it from the catalog or told it.
    private volatile long head;
    private final ViewGuard views;
    private final ByteQuotas quotas;

    CatalogLog(Committer committer, JobQueue jobs, Permit permit, ViewGuard views, ByteQuotas quotas) {
        this.quotas = quotas;
        this.views = views;
        this.jobs = jobs;
        this.committer = committer;
        this.permit = permit;
        head = committer.finishPending(permit);
    }

    @Override
    public boolean publish(TableFiles files, long version, String path, byte[] manifest) {
        try {
            committer.commit(change(permit, files, version, path, manifest));
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.CONFLICT) {
                return false;
            }
            throw e;
        }
        if (files.branch() == null) {
            head = version;
        }
        return true;
    }

    @Override
    public void check(Snapshot base, Transaction transaction) {
        views.check(permit, base, transaction);
        if (Growth.adds(base, transaction)) {
            quotas.checkGrowth(permit, 0);
        }
    }

    @Override
    public void committed(Snapshot snapshot) {
        IndexJob.suggestCatchUp(jobs, permit, snapshot, false);
        BackfillJob.suggest(jobs, permit, snapshot);
    }

    private static boolean isStored(TableFiles files, long version) {
        return Stream.of(ManifestNaming.values())
                .anyMatch(naming -> files.store().stat(naming.path(version)).isPresent());
    }

    static TableChange change(Permit permit, TableFiles files, long version, String path, byte[] manifest) {
        return new TableChange.LanceVersion(
                permit, new TableChange.Manifest(files.branch(), version, files.prefix() + path, manifest));
    }

    @Override
    public String identity() {
        return permit.entry().id().toString();
    }

    /// The catalog keeps no head for a branch, so storage is asked each time.
    @Override
    public long knownVersion(TableFiles files) {
        return files.branch() == null ? head : Long.MAX_VALUE;
    }

    @Override
    public void found(TableFiles files, long version) {
        String branch = files.branch();
        if (branch != null && version > 0) {
            committer.branchHeads(permit).found(branch, version, known -> isStored(files, known));
        }
        if (branch != null || version == head) {
            return;
        }
        if (version > head) {
            committer.adopt(permit, version);
        } else {
            committer.rewind(permit, head, version);
        }
        head = version;
    }
}
