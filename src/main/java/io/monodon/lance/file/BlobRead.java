package io.monodon.lance.file;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.schema.LanceField;
import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Turns descriptors into the blobs themselves. An external blob stays a reference.
final class BlobRead implements AutoCloseable {
    /// Bounds what a remote store holds in memory besides the result.
    private static final long PIECE_BYTES = 16 << 20;

    private final FileReader file;
    private final Map<Integer, StoredFile> sideFiles = new HashMap<>();

    private BlobRead(FileReader file) {
        this.file = file;
    }

    static List<Optional<BlobDescriptor>> descriptors(StructValues stored) {
        return IntStream.range(0, stored.count())
                .mapToObj(row -> Optional.of(row)
                        .filter(stored.validity()::get)
                        .map(valid -> BlobDescriptor.at(stored, valid))
                        .filter(blob -> stored.children().size() > 2 || !blob.equals(BlobDescriptor.OLD_NULL)))
                .toList();
    }

    static void load(FileReader file, StructValues stored, LanceField field, Values target) {
        List<Optional<BlobDescriptor>> blobs = descriptors(stored);
        blobs.forEach(blob -> target.validity().append(blob.isPresent()));
        try (var read = new BlobRead(file)) {
            if (target instanceof VariableValues data) {
                read.loadData(blobs, data);
                return;
            }
            for (int i = 0; i < field.children().size(); i++) {
                Values child = LocatedField.childValues(target).get(i);
                switch (field.children().get(i).name()) {
                    case Blobs.DATA -> {
                        blobs.forEach(blob -> child.validity().append(held(blob).isPresent()));
                        read.loadData(blobs, child.as(VariableValues.class));
                    }
                    case "uri" -> blobs.forEach(blob -> addReference(blob, child));
                    default -> child.appendNulls(blobs.size());
                }
            }
        }
    }

    private static Optional<BlobDescriptor> held(Optional<BlobDescriptor> blob) {
        return blob.filter(present -> present.kind() != BlobDescriptor.Kind.EXTERNAL);
    }

    private static void addReference(Optional<BlobDescriptor> blob, Values uris) {
        if (blob.isPresent() && held(blob).isEmpty()) {
            BlobDescriptor.appendText(uris, blob.get().carried());
            uris.fillValidity();
        } else {
            uris.appendNulls(1);
        }
    }

    private void loadData(List<Optional<BlobDescriptor>> blobs, VariableValues out) {
        List<BlobDescriptor> held =
                blobs.stream().flatMap(blob -> held(blob).stream()).toList();
        held.forEach(blob -> fileOf(blob).checkRange(blob.position(), blob.size()));
        out.data().expect(held.stream().mapToLong(BlobDescriptor::size).sum());
        var fetches = new IdentityHashMap<StoredFile, Fetch>();
        held.stream().collect(Collectors.groupingBy(this::fileOf)).forEach((source, inSource) -> {
            var fetch = new Fetch(source);
            fetch.gather(() -> inSource.forEach(blob -> fetch.want(piece(blob, 0))));
            fetches.put(source, fetch);
        });
        for (Optional<BlobDescriptor> row : blobs) {
            held(row).ifPresent(blob -> {
                for (long done = 0; done < blob.size(); done += PIECE_BYTES) {
                    out.data().append(requireNonNull(fetches.get(fileOf(blob))).read(piece(blob, done)));
                }
            });
            out.endValue();
        }
    }

    private static ByteRange piece(BlobDescriptor blob, long offset) {
        return new ByteRange(blob.position() + offset, Math.min(PIECE_BYTES, blob.size() - offset));
    }

    private StoredFile fileOf(BlobDescriptor blob) {
        return blob.kind() == BlobDescriptor.Kind.INLINE
                ? file.stored()
                : sideFiles.computeIfAbsent(blob.id(), file::openSideFile);
    }

    @Override
    public void close() {
        sideFiles.values().forEach(StoredFile::close);
    }
}
