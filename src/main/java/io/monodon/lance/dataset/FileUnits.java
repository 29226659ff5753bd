package io.monodon.lance.dataset;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.DeletionFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.ManagedBlobs;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import java.util.HashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Sorts a table's files into what is kept or deleted as one: a data file with its blobs, an index segment, an upload,
/// a staging table or a lone file. A unit is named by its path in the table, without the extension for a data file.
public final class FileUnits {
    private static final String DATA_SUFFIX = ".lance";

    /// A native client may name a branch `fix/data`, so the last of these folders in a path is the one that counts.
    private static final Pattern UNIT = Pattern.compile(
            "((?:tree/.+/)?)(?:"
                    + "(data/.+)\\.lance|(data/.+)/[^/]+\\.blob|((?:_indices|_uploads|_staging)/[^/]+)/.+"
                    + "|(_blobs/[^/]+\\.blob|_deletions/[^/]+\\.(?:bin|arrow)|_transactions/[^/]+\\.txn|_versions/[^/]+\\.manifest-[^/]+))");

    private FileUnits() {}

    /// The unit of a file. A manifest has none, and nor has a file that Lance does not write.
    public static Optional<String> of(String path) {
        Matcher matcher = UNIT.matcher(path);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return IntStream.rangeClosed(2, matcher.groupCount())
                .mapToObj(matcher::group)
                .filter(Objects::nonNull)
                .findFirst()
                .map(unit -> matcher.group(1) + unit);
    }

    public static String ofData(String path) {
        return path.endsWith(DATA_SUFFIX) ? path.substring(0, path.length() - DATA_SUFFIX.length()) : path;
    }

    public static boolean isUpload(String unit) {
        return ("/" + unit).matches(".*/" + TableFiles.UPLOADS + "/[^/]+");
    }

    /// Tells `units` the full location of each unit that a version needs.
    public static void neededBy(Snapshot snapshot, Consumer<String> units) {
        TableFiles files = snapshot.files();
        var bases = new HashMap<String, String>();
        Folder folder = (name, hasBase, baseId) -> bases.computeIfAbsent(hasBase ? name + baseId : name, _ -> {
            try {
                return files.folder(name, snapshot.manifest(), hasBase, baseId).location() + "/";
            } catch (MonodonException e) {
                e.rethrowUnless(ErrorCode.FORBIDDEN);
                // A place that the server may not reach is no table's folder.
                return "";
            }
        });
        for (Fragment fragment : snapshot.manifest().stored().getFragmentsList()) {
            for (DataFile file : fragment.getFilesList()) {
                units.accept(folder.of(TableFiles.DATA, file.hasBaseId(), file.getBaseId()) + ofData(file.getPath()));
            }
            if (DeletionFiles.hasFile(fragment)) {
                DeletionFile file = fragment.getDeletions();
                units.accept(folder.of(TableFiles.DELETIONS, file.hasBaseId(), file.getBaseId())
                        + DeletionFiles.name(fragment.getId(), file));
            }
        }
        for (TableFragment fragment : snapshot.fragments()) {
            for (ManagedBlobs.Place blob : ManagedBlobs.of(snapshot, fragment)) {
                // It is a unit itself, or the side file of a data file that may have left the table.
                units.accept(blob.location());
                units.accept(blob.location().substring(0, blob.location().lastIndexOf('/')));
            }
        }
        for (IndexSegment index : snapshot.manifest().indexes()) {
            units.accept(folder.of(TableFiles.INDEXES, index.hasBaseId(), index.getBaseId()) + Segment.uuidOf(index));
        }
        String transaction = snapshot.manifest().stored().getTransactionFile();
        if (!transaction.isEmpty()) {
            units.accept(folder.of(TableFiles.TRANSACTIONS, false, 0) + transaction);
        }
    }

    private interface Folder {
        String of(String name, boolean hasBase, int baseId);
    }
}
