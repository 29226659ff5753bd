package io.monodon.lance.table;

import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;

/// The objects of blobs that belong to a table and not to one data file. Lance writes them under `_blobs`, or keeps
/// the side files of a data file that it has compacted. No manifest lists them: only the rows' descriptors do.
public final class ManagedBlobs {
    private static final int ROWS_PER_READ = 8_192;

    private ManagedBlobs() {}

    public record Place(ObjectStore base, String path) {
        public String location() {
            return base.location() + "/" + path;
        }
    }

    /// Descriptors of whole objects, one for each.
    private record Named(Set<BlobDescriptor> objects) {
        long bytes() {
            return 256L * objects.size();
        }
    }

    static StoredFile open(Snapshot snapshot, DataFile file, BlobDescriptor blob) {
        Place place = placeOf(snapshot, file, blob);
        return place.base().open(place.path(), 0);
    }

    private static Place placeOf(Snapshot snapshot, DataFile file, BlobDescriptor blob) {
        boolean ownBase = blob.kind() == BlobDescriptor.Kind.MANAGED_IN_BASE;
        TableFiles files = snapshot.files();
        return new Place(
                ownBase || file.hasBaseId()
                        ? files.open(TableFiles.basePath(snapshot.manifest(), ownBase ? blob.id() : file.getBaseId()))
                        : files.store(),
                blob.uri());
    }

    /// Those that any of a fragment's rows name, deleted or not.
    public static List<Place> of(Snapshot snapshot, TableFragment fragment) {
        record Key(String folder, String file, LanceField column) {}
        return find(
                snapshot,
                fragment,
                (file, column) -> snapshot.files()
                        .cache()
                        .decoded(
                                new Key(snapshot.folderOf(file).location(), file.getPath(), column),
                                Named.class,
                                () -> read(snapshot, fragment, column, RowRanges::of),
                                Named::bytes));
    }

    public static List<Place> ofLiveRows(Snapshot snapshot, TableFragment fragment) {
        return find(
                snapshot,
                fragment,
                (_, column) ->
                        read(snapshot, fragment, column, (start, end) -> snapshot.liveRows(fragment, start, end)));
    }

    private static List<Place> find(
            Snapshot snapshot, TableFragment fragment, BiFunction<DataFile, LanceField, Named> read) {
        if ((snapshot.manifest().stored().getReaderFlags() & FeatureFlags.MANAGED_BLOBS) == 0) {
            return List.of();
        }
        var places = new ArrayList<Place>();
        for (LanceField column : snapshot.schema().fields().stream()
                .flatMap(ManagedBlobs::eachBlob)
                .toList()) {
            LanceField blob = column.flatten().filter(Blobs::isBlob).findFirst().orElseThrow();
            TableFragment.Place stored = fragment.placeOf(blob.id());
            if (stored != null) {
                DataFile file = fragment.stored().getFiles(stored.file());
                read.apply(file, column).objects().forEach(object -> places.add(placeOf(snapshot, file, object)));
            }
        }
        return places;
    }

    /// For each version 2 blob in a field, the field with only the children that lead to its descriptor.
    private static Stream<LanceField> eachBlob(LanceField field) {
        if (Blobs.isBlob(field)) {
            return Blobs.isOld(field) ? Stream.empty() : Stream.of(Blobs.described(field));
        }
        return field.children().stream()
                .flatMap(ManagedBlobs::eachBlob)
                .map(child -> field.withChildren(List.of(child)));
    }

    private interface Rows {
        RowRanges between(long start, long end);
    }

    private static Named read(Snapshot snapshot, TableFragment fragment, LanceField column, Rows rows) {
        var objects = new HashSet<BlobDescriptor>();
        try (FragmentReader reader = snapshot.open(fragment);
                var allocator = new RootAllocator()) {
            ColumnReader stored = reader.column(column);
            for (long start = 0; start < fragment.physicalRows(); start += ROWS_PER_READ) {
                RowRanges some = rows.between(start, Math.min(fragment.physicalRows(), start + ROWS_PER_READ));
                if (some.rowCount() > 0) {
                    try (FieldVector values = stored.read(some, allocator)) {
                        collect(column, new Slots(values), objects);
                    }
                }
            }
        }
        return new Named(objects);
    }

    private static void collect(LanceField field, Slots values, Set<BlobDescriptor> objects) {
        List<Slots> parts = values.children();
        if (!Blobs.isBlob(field)) {
            collect(field.children().getFirst(), parts.getFirst(), objects);
            return;
        }
        for (int row = 0; row < values.count(); row++) {
            if (!values.isNull(row)) {
                var kind = BlobDescriptor.Kind.of(parts.getFirst().integer(row));
                if (kind.isManaged()) {
                    int base = (int) parts.get(3).integer(row);
                    objects.add(
                            new BlobDescriptor(kind, 0, 0, base, parts.getLast().text(row)));
                }
            }
        }
    }
}
