package io.monodon.lance.dataset;

import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.table.DictionaryKeys;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.util.Collection;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/// Sums over fragments.
public final class Fragments {
    private Fragments() {}

    public static long sum(Collection<TableFragment> fragments, ToLongFunction<TableFragment> measure) {
        return fragments.stream().mapToLong(measure).sum();
    }

    public static long liveRows(Collection<TableFragment> fragments) {
        return sum(fragments, TableFragment::liveRows);
    }

    /// About what a copy of a fragment takes. Large blobs lie beside its files, and some writers record no file's size.
    public static long bytes(Snapshot snapshot, TableFragment fragment) {
        if (fragment.byteSize() > 0 && snapshot.schema().flatten().noneMatch(Blobs::isBlob)) {
            return fragment.byteSize();
        }
        return fragment.stored().getFilesList().stream()
                .mapToLong(file -> bytes(snapshot, file))
                .sum();
    }

    private static long bytes(Snapshot snapshot, DataFile file) {
        record Key(String folder, String file) {}
        ObjectStore folder = snapshot.folderOf(file);
        Supplier<Long> listed = () -> Stream.concat(
                        folder.stat(file.getPath()).stream(), folder.list(FileUnits.ofData(file.getPath())).stream())
                .mapToLong(ObjectInfo::size)
                .sum();
        return snapshot.files().cache().decoded(new Key(folder.location(), file.getPath()), Long.class, listed, _ -> 0);
    }

    /// Whether the values of their dictionary columns fit one fragment.
    public static boolean shareDictionaries(Snapshot snapshot, Collection<TableFragment> fragments) {
        var keys = new DictionaryKeys(snapshot.schema());
        return fragments.stream().allMatch(fragment -> keys.add(DictionaryKeys.of(snapshot, fragment)));
    }

    /// How many fragments the table has made since this one. It stands for the writes that have passed.
    public static long age(Snapshot snapshot, TableFragment fragment) {
        return Integer.toUnsignedLong(snapshot.manifest().stored().getMaxFragmentId()) - fragment.id();
    }
}
