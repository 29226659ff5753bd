package io.monodon.lance.file.blob;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Workers;
import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.VariableValues;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Some whole blobs that are read together. Each file is opened once, and asked at once for what it holds of them.
public final class BlobBatch {
    /// Bounds what a remote store holds in memory of one blob.
    private static final long PIECE_BYTES = 8 << 20;

    private final Queue<Blob> opened = new ConcurrentLinkedQueue<>();
    private final Map<Place, Begun> begun = new ConcurrentHashMap<>();

    private BlobBatch() {}

    /// A blob that a data file describes.
    public record Place(BlobFiles files, BlobDescriptor blob) {
        public Blob open(Blob.Resolver external) {
            return files.open(blob, external);
        }

        /// Equal for blobs in one file.
        private Object file() {
            return blob.kind() == BlobDescriptor.Kind.EXTERNAL
                    ? this
                    : List.of(files, blob.kind(), blob.id(), blob.uri());
        }
    }

    private record Begun(Blob blob, MemorySegment start) {}

    /// Appends a value for each row, which is empty if it has no blob. Up to `atOnce` files are read at a time.
    public static void read(List<Optional<Place>> rows, Blob.Resolver external, int atOnce, VariableValues out) {
        List<Place> places = rows.stream().flatMap(Optional::stream).toList();
        List<List<Place>> files = List.copyOf(places.stream()
                .distinct()
                .collect(Collectors.groupingBy(Place::file))
                .values());
        var batch = new BlobBatch();
        try {
            Workers.forEach(files.size(), atOnce, i -> batch.begin(files.get(i), external));
            out.data().expect(places.stream().mapToLong(batch::size).sum());
            for (Optional<Place> row : rows) {
                row.ifPresent(place -> batch.copy(place, out.data()));
                out.endValue();
            }
        } finally {
            batch.opened.forEach(Blob::close);
        }
    }

    private void begin(List<Place> inFile, Blob.Resolver external) {
        Blob first = inFile.getFirst().open(external);
        opened.add(first);
        List<Blob> blobs = Stream.concat(
                        Stream.of(first), inFile.stream().skip(1).map(place -> first.beside(place.blob())))
                .toList();
        List<MemorySegment> starts = Blob.readStarts(blobs, PIECE_BYTES);
        for (int i = 0; i < blobs.size(); i++) {
            begun.put(inFile.get(i), new Begun(blobs.get(i), starts.get(i)));
        }
    }

    private long size(Place place) {
        return requireNonNull(begun.get(place)).blob().size();
    }

    private void copy(Place place, Bytes out) {
        Begun known = requireNonNull(begun.get(place));
        out.append(known.start());
        long size = known.blob().size();
        for (long offset = PIECE_BYTES; offset < size; offset += PIECE_BYTES) {
            out.append(known.blob().read(offset, Math.min(PIECE_BYTES, size - offset)));
        }
    }
}
