package io.monodon.lance.table;

import com.google.protobuf.ByteString;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.DeletionFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import java.io.ByteArrayInputStream;
import java.lang.foreign.MemorySegment;
import java.util.UUID;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.roaringbitmap.RoaringBitmap;

/// The files that list a fragment's deleted rows. We read both kinds and write roaring bitmaps. A table's config may
/// have the small ones stored in the manifest instead.
public final class DeletionFiles {
    private static final RoaringBitmap NONE = new RoaringBitmap();
    private static final String INLINE_BYTES_KEY = "lance.deletions.inline_max_bytes";
    private static final long ARROW_OVERHEAD_BYTES = 1 << 20;

    private DeletionFiles() {}

    /// Writes the whole set of a fragment's deleted offsets, and returns the fragment pointing at it.
    public static Fragment write(Snapshot snapshot, Fragment fragment, RoaringBitmap deleted) {
        var file = DeletionFile.newBuilder()
                .setKind(DeletionFile.Kind.ROARING)
                .setReadVersion(snapshot.version())
                .setId(UUID.randomUUID().getLeastSignificantBits())
                .setDeletedRows(deleted.getLongCardinality())
                .build();
        RoaringBitmap compact = deleted.clone();
        compact.runOptimize();
        byte[] bytes = Bitmaps.encode(compact);
        if (bytes.length <= mostInlineBytes(snapshot)) {
            return fragment.toBuilder()
                    .setDeletions(file.toBuilder().setInline(ByteString.copyFrom(bytes)))
                    .build();
        }
        ObjectStore folder = snapshot.files().store().child(TableFiles.DELETIONS);
        String name = name(fragment.getId(), file);
        try (ObjectWriter writer = folder.create(name)) {
            writer.write(MemorySegment.ofArray(bytes));
            writer.commit();
        }
        snapshot.files().cache().keep(folder.location() + "/" + name, compact, bytes.length);
        return fragment.toBuilder().setDeletions(file).build();
    }

    private static long mostInlineBytes(Snapshot snapshot) {
        String limit = snapshot.manifest()
                .stored()
                .getConfigOrDefault(INLINE_BYTES_KEY, "")
                .strip();
        return limit.matches("\\d{1,18}") ? Long.parseLong(limit) : 0;
    }

    public static boolean hasFile(Fragment fragment) {
        return fragment.hasDeletions() && !fragment.getDeletions().hasInline();
    }

    public static RoaringBitmap read(Snapshot snapshot, Fragment fragment) {
        if (!fragment.hasDeletions()) {
            return NONE;
        }
        DeletionFile file = fragment.getDeletions();
        if (file.hasInline()) {
            String source = "fragment " + fragment.getId() + " of version " + snapshot.version();
            return snapshot.files()
                    .cache()
                    .decoded(
                            file,
                            RoaringBitmap.class,
                            () -> checked(
                                    Bitmaps.decode(file.getInline().toByteArray(), source),
                                    fragment,
                                    "The deletion set of " + source),
                            RoaringBitmap::getLongSizeInBytes);
        }
        ObjectStore folder =
                snapshot.files().folder(TableFiles.DELETIONS, snapshot.manifest(), file.hasBaseId(), file.getBaseId());
        String name = name(fragment.getId(), file);
        String location = folder.location() + "/" + name;
        TableCache cache = snapshot.files().cache();
        RoaringBitmap cached = cache.find(location, RoaringBitmap.class);
        if (cached != null) {
            return cached;
        }
        byte[] bytes = folder.read(name);
        RoaringBitmap deleted = file.getKind() == DeletionFile.Kind.ROARING
                ? Bitmaps.decode(bytes, location)
                : fromArrow(bytes, file, location);
        return cache.keep(location, checked(deleted, fragment, "File " + location), deleted.serializedSizeInBytes());
    }

    private static RoaringBitmap checked(RoaringBitmap deleted, Fragment fragment, String source) {
        if (deleted.getLongCardinality() != fragment.getDeletions().getDeletedRows()
                || (!deleted.isEmpty() && Integer.toUnsignedLong(deleted.last()) >= fragment.getPhysicalRows())) {
            throw ErrorCode.DAMAGED_FILE.error(source + " is damaged: its rows differ from the manifest's count");
        }
        return deleted;
    }

    private static RoaringBitmap fromArrow(byte[] bytes, DeletionFile file, String location) {
        var deleted = new RoaringBitmap();
        try (var allocator = new RootAllocator(ARROW_OVERHEAD_BYTES + 4 * Integer.BYTES * file.getDeletedRows());
                BatchStream batches = Ipc.read(new ByteArrayInputStream(bytes), allocator)) {
            Batches.forEach(batches, batch -> {
                var offsets = (BaseIntVector) batch.column(0);
                for (int row = 0; row < batch.rowCount(); row++) {
                    deleted.add((int) offsets.getValueAsLong(row));
                }
            });
        } catch (RuntimeException e) {
            throw ErrorCode.DAMAGED_FILE.error("File " + location + " is damaged: " + e.getMessage(), e);
        }
        return deleted;
    }

    public static String name(long fragmentId, DeletionFile file) {
        String suffix = file.getKind() == DeletionFile.Kind.ROARING ? ".bin" : ".arrow";
        return fragmentId + "-" + file.getReadVersion() + "-" + Long.toUnsignedString(file.getId()) + suffix;
    }
}
