package io.monodon.tables.lance;

import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.table.ManifestFile;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.ObjectInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/// What a list of versions shows of one manifest.
///
/// @param totals its rows, files and bytes, under Lance's names for them
public record VersionSummary(Instant committedAt, Map<String, String> totals) {
    private static final long HEAP_BYTES = 600;

    private record Key(String table, ObjectInfo manifest) {}

    /// Only the summary is cached, so that a long history does not push the manifests in use out of the cache.
    static VersionSummary read(TableFiles files, ObjectInfo manifest) {
        String table = files.store().location();
        return files.cache()
                .decoded(
                        new Key(table, manifest),
                        VersionSummary.class,
                        () -> of(ManifestFile.decode(files.store().read(manifest.path()), table + "/" + manifest.path())
                                .manifest()),
                        _ -> HEAP_BYTES);
    }

    static VersionSummary of(StoredManifest manifest) {
        List<Fragment> fragments = manifest.getFragmentsList();
        return new VersionSummary(
                Instant.ofEpochSecond(
                        manifest.getCommittedAt().getSeconds(),
                        manifest.getCommittedAt().getNanos()),
                Map.of(
                        "total_fragments", total(fragments, _ -> 1),
                        "total_data_files", total(fragments, Fragment::getFilesCount),
                        "total_files_size", total(fragments, VersionSummary::bytes),
                        "total_deletion_files", total(fragments, fragment -> fragment.hasDeletions() ? 1 : 0),
                        "total_data_file_rows", total(fragments, Fragment::getPhysicalRows),
                        "total_deletion_file_rows", total(fragments, VersionSummary::deleted),
                        "total_rows", total(fragments, fragment -> fragment.getPhysicalRows() - deleted(fragment))));
    }

    private static String total(List<Fragment> fragments, ToLongFunction<Fragment> count) {
        return Long.toString(fragments.stream().mapToLong(count).sum());
    }

    private static long bytes(Fragment fragment) {
        return fragment.getFilesList().stream().mapToLong(DataFile::getSize).sum();
    }

    private static long deleted(Fragment fragment) {
        return fragment.getDeletions().getDeletedRows();
    }
}
