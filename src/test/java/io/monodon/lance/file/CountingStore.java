package io.monodon.lance.file;

import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Local files that act as if they were remote: not mapped, and with every round of reads recorded.
final class CountingStore {
    final List<List<ByteRange>> rounds = new CopyOnWriteArrayList<>();

    StoredFile open(String name, byte[] bytes) {
        return new StoredFile() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public MemorySegment read(long position, long length) {
                return read(List.of(new ByteRange(position, length))).getFirst();
            }

            @Override
            public List<MemorySegment> read(List<ByteRange> ranges) {
                ranges.forEach(range -> checkRange(range.position(), range.length()));
                rounds.add(ranges);
                return ranges.stream()
                        .map(range -> MemorySegment.ofArray(bytes).asSlice(range.position(), range.length()))
                        .toList();
            }

            @Override
            public boolean isMapped() {
                return false;
            }

            @Override
            public void close() {}
        };
    }

    List<ByteRange> ranges() {
        return rounds.stream().flatMap(List::stream).toList();
    }

    long bytesRead() {
        return ranges().stream().mapToLong(ByteRange::length).sum();
    }
}
