package io.monodon.lance.file.blob;

import io.monodon.base.ErrorCode;
import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.EncodingHints;
import io.monodon.lance.file.page.StorableTypes;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Stores the bytes of a file's blobs by their size: small ones in the data file, larger ones together in side files,
/// and the largest in one each. Closing it before [#keep] deletes the side files.
public final class BlobWriter implements AutoCloseable {
    private static final long INLINE_BYTES = 64 << 10;
    private static final long PACKED_BYTES = 4 << 20;
    private static final long PACK_BYTES = 1 << 30;

    private final ObjectStore folder;
    private final String name;
    private final ObjectWriter dataFile;
    private Consumer<String> checkExternal = uri -> {
        throw ErrorCode.FORBIDDEN.error("A blob refers to " + uri + ", but external blobs are not allowed here");
    };
    private @Nullable ObjectWriter pack;
    private int packId;
    private int lastId;
    private long sideBytes;
    private boolean kept;

    public BlobWriter(ObjectStore folder, String name, ObjectWriter dataFile) {
        this.folder = folder;
        this.name = name;
        this.dataFile = dataFile;
    }

    public void allowExternal(Consumer<String> check) {
        checkExternal = check;
    }

    public long sideBytes() {
        return sideBytes;
    }

    /// Makes null the blobs that have neither bytes nor a reference.
    public static void markAbsent(LanceField field, Values blobs) {
        if (blobs instanceof StructValues) {
            var present = new Bitmap();
            for (int row = 0; row < blobs.count(); row++) {
                present.append(part(field, blobs, Blobs.DATA, row).isPresent()
                        || part(field, blobs, "uri", row).isPresent());
            }
            blobs.validity().and(present);
        }
    }

    /// Stores blobs that are not null, and appends their descriptors.
    public void write(LanceField field, Values blobs, int from, int to, StructValues descriptors) {
        for (int row = from; row < to; row++) {
            BlobDescriptor stored =
                    blobs instanceof VariableValues old ? inline(old.value(row)) : store(field, blobs, row);
            stored.appendTo(descriptors);
        }
    }

    private BlobDescriptor store(LanceField field, Values blobs, int row) {
        Optional<Values> data = part(field, blobs, Blobs.DATA, row);
        Optional<String> uri = part(field, blobs, "uri", row).map(uris -> BlobDescriptor.text(uris, row));
        if (data.isPresent() && uri.isPresent()) {
            throw StorableTypes.refusal(field.name(), "has a blob with both data and a uri");
        }
        if (data.isPresent()) {
            return store(data.get().as(VariableValues.class).value(row), new EncodingHints(field.metadata()));
        }
        return BlobDescriptor.fromCarried(uri.orElseThrow()).orElseGet(() -> {
            checkExternal.accept(uri.get());
            long position = number(field, blobs, "position", row);
            return new BlobDescriptor(
                    BlobDescriptor.Kind.EXTERNAL, position, number(field, blobs, "size", row), 0, uri.get());
        });
    }

    private BlobDescriptor store(MemorySegment bytes, EncodingHints hints) {
        long size = bytes.byteSize();
        if (size > hints.blobThreshold("dedicated", PACKED_BYTES)) {
            try (ObjectWriter side = folder.create(BlobDescriptor.sidePath(name, ++lastId))) {
                side.write(bytes);
                side.commit();
            }
            sideBytes += size;
            return new BlobDescriptor(BlobDescriptor.Kind.DEDICATED, 0, size, lastId, "");
        }
        if (size <= hints.blobThreshold("inline", INLINE_BYTES)) {
            return inline(bytes);
        }
        if (pack != null && pack.position() + size > hints.blobThreshold("pack-file", PACK_BYTES)) {
            commitPack();
        }
        if (pack == null) {
            packId = ++lastId;
            pack = folder.create(BlobDescriptor.sidePath(name, packId));
        }
        pack.write(bytes);
        sideBytes += size;
        return new BlobDescriptor(BlobDescriptor.Kind.PACKED, pack.position() - size, size, packId, "");
    }

    /// An empty blob has position 0, since any other would mark a null in version 1.
    private BlobDescriptor inline(MemorySegment bytes) {
        long position = bytes.byteSize() == 0 ? 0 : dataFile.position();
        dataFile.write(bytes);
        return BlobDescriptor.inline(position, bytes.byteSize());
    }

    private static long number(LanceField field, Values blobs, String child, int row) {
        return part(field, blobs, child, row)
                .map(numbers -> BlobDescriptor.number(numbers, row))
                .orElse(0L);
    }

    /// A child of the blob struct, if the field has it and it is not null in this row.
    private static Optional<Values> part(LanceField field, Values blobs, String child, int row) {
        int index = Blobs.childIndex(field, child);
        return index < 0
                ? Optional.empty()
                : Optional.of(blobs.children().get(index))
                        .filter(values -> values.validity().get(row));
    }

    public void commitPack() {
        try (ObjectWriter full = pack) {
            pack = null;
            if (full != null) {
                full.commit();
            }
        }
    }

    /// Called once the data file is whole.
    public void keep() {
        kept = true;
    }

    @Override
    public void close() {
        if (pack != null) {
            pack.close();
        }
        if (lastId > 0 && !kept) {
            folder.deleteFolder(BlobDescriptor.sideFolder(name));
        }
    }
}
