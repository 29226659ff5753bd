package io.monodon.lance.file;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Workers;
import io.monodon.lance.encoding.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Some whole blobs that are read together. Each file is opened once, and asked at once for what it holds of them.
public final class BlobBatch implements AutoCloseable {
    /// Bounds what a remote store holds in memory of one blob.
    private static final long PIECE_BYTES = 8 << 20;

    private final Queue<Blob> opened = new ConcurrentLinkedQueue<>();
    private final Map<Place, Begun> begun = new ConcurrentHashMap<>();

    /// A blob that a column has described.
    public record Place(BlobColumn column, BlobDescriptor blob) {
        /// Equal for blobs in one file.
        private Object file() {
            return blob.kind() == BlobDescriptor.Kind.EXTERNAL ? this : List.of(column, blob.kind(), blob.id());
        }
    }

    private record Begun(Blob blob, MemorySegment start) {}

    /// Opens the blobs and reads their starts, from up to `atOnce` files at a time.
    public void begin(List<Place> places, Blob.Resolver external, int atOnce) {
        List<List<Place>> files = List.copyOf(places.stream()
                .distinct()
                .collect(Collectors.groupingBy(Place::file))
                .values());
        Workers.forEach(files.size(), atOnce, i -> begin(files.get(i), external));
    }

    private void begin(List<Place> inFile, Blob.Resolver external) {
        Blob first = inFile.getFirst().column().open(inFile.getFirst().blob(), external);
        opened.add(first);
        List<Blob> blobs = Stream.concat(
                        Stream.of(first), inFile.stream().skip(1).map(place -> first.beside(place.blob())))
                .toList();
        List<MemorySegment> starts = Blob.readStarts(blobs, PIECE_BYTES);
        for (int i = 0; i < blobs.size(); i++) {
            begun.put(inFile.get(i), new Begun(blobs.get(i), starts.get(i)));
        }
    }

    public long size(Place place) {
        return requireNonNull(begun.get(place)).blob().size();
    }

    public void copy(Place place, Bytes out) {
        Begun known = requireNonNull(begun.get(place));
        out.append(known.start());
        long size = known.blob().size();
        for (long offset = PIECE_BYTES; offset < size; offset += PIECE_BYTES) {
            out.append(known.blob().read(offset, Math.min(PIECE_BYTES, size - offset)));
        }
    }

    @Override
    public void close() {
        opened.forEach(Blob::close);
    }
}
