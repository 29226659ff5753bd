package io.monodon.lance.table.commit;

import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestFile;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/// A finished manifest whose version number another writer took. Its transaction is carried to the next free number,
/// under the same rules as any commit that loses a race.
public final class Displacement {
    private final TableFiles files;
    private final Versions versions;
    private final Manifest ours;

    public Displacement(TableFiles files, byte[] manifest) {
        this.files = files;
        versions = new Versions(files);
        ours = Manifest.decode(manifest, files.store().location());
    }

    /// @param path below the branch's folder
    public record Placed(long version, String path, byte[] bytes) {}

    /// The version that holds the transaction already, because someone else has carried it.
    public Optional<Placed> findCarried() {
        String id = versions.transaction(ours).map(Transaction::getUuid).orElse("");
        long newest = versions.latest(Long.MAX_VALUE).map(Manifest::version).orElse(0L);
        return LongStream.rangeClosed(ours.version(), id.isEmpty() ? 0 : newest)
                .mapToObj(versions::find)
                .flatMap(Optional::stream)
                .filter(manifest -> versions.transaction(manifest)
                        .filter(theirs -> theirs.getUuid().equals(id))
                        .isPresent())
                .findFirst()
                .map(manifest -> {
                    String path = manifest.naming().path(manifest.version());
                    return new Placed(manifest.version(), path, files.store().read(path));
                });
    }

    /// A manifest that applies the transaction once: one to publish after the newest, or one that is there already.
    /// Empty when the transaction must be worked out anew, and `CONFLICT` when it has lost its meaning.
    public Optional<Placed> carry() {
        // What is built on must be read first, or it could gain the transaction after the search.
        Manifest latest = versions.latest(Long.MAX_VALUE).orElseThrow(() -> versions.notFound(ours.version()));
        Optional<Placed> carried = findCarried();
        if (carried.isPresent()) {
            return carried;
        }
        latest.checkWritable();
        return rebased(new Snapshot(files, latest)).map(transaction -> {
            ManifestFile next = Commits.next(versions, latest, transaction);
            Commits.writeTransaction(files, next);
            long version = latest.version() + 1;
            return new Placed(version, latest.naming().path(version), next.encode());
        });
    }

    /// The transaction as it applies to a later version. It is empty, or fails, as [#carry] is or does.
    public Optional<Transaction> rebased(Snapshot onto) {
        Manifest base = versions.read(ours.version() - 1);
        return versions.transaction(ours)
                .filter(transaction ->
                        !transaction.getUuid().isEmpty() && explains(Commits.next(versions, base, transaction)))
                .flatMap(transaction -> Rebase.of(
                        transaction, transaction.getUpdate().hasInsertedKeys(), new Snapshot(files, base), onto));
    }

    /// Another program made the manifest, so the transaction stands for it only if it gives the same table here.
    private boolean explains(ManifestFile rebuilt) {
        return contentOf(rebuilt).equals(contentOf(ours.file()));
    }

    private static List<Object> contentOf(ManifestFile file) {
        return List.of(
                file.manifest().getFieldsList(),
                file.manifest().getConfigMap(),
                file.manifest().getBasePathsList(),
                file.manifest().getFragmentsList().stream()
                        .map(fragment -> List.of(fragment.getId(), fragment.getFilesList(), fragment.getDeletions()))
                        .collect(Collectors.toSet()),
                file.indexes().stream().map(IndexSegment::getUuid).collect(Collectors.toSet()));
    }
}
