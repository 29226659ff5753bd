package io.monodon.lance.file.v21;

import io.monodon.base.Workers;
import io.monodon.lance.encoding.Bytes;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/// Encodes the chunks or rows of a page, on all cores if the page is large enough to gain from that.
final class ParallelEncoding {
    private static final long BYTES_PER_TASK = 256 << 10;

    private ParallelEncoding() {}

    /// Appends the bytes of one piece. It is called from several threads.
    interface Encoder {
        void encode(int piece, Bytes out);
    }

    /// Fills `out` with the pieces in order, and returns the offset of each and of the end.
    ///
    /// @param work the bytes that have to be compressed, or 0 if they are only copied
    static long[] encode(int count, long work, Encoder encoder, Bytes out, BufferAllocator allocator) {
        int tasks = Math.clamp(work / BYTES_PER_TASK, 1, count);
        List<Bytes> parts = IntStream.range(0, tasks)
                .mapToObj(task -> task == 0 ? out : new Bytes(allocator))
                .toList();
        IntUnaryOperator firstOf = task -> (int) ((long) task * count / tasks);
        long[] offsets = new long[count + 1];
        try {
            Workers.forEach(tasks, task -> {
                Bytes part = parts.get(task);
                for (int piece = firstOf.applyAsInt(task); piece < firstOf.applyAsInt(task + 1); piece++) {
                    encoder.encode(piece, part);
                    offsets[piece + 1] = part.size();
                }
            });
            for (int task = 1; task < tasks; task++) {
                for (int piece = firstOf.applyAsInt(task); piece < firstOf.applyAsInt(task + 1); piece++) {
                    offsets[piece + 1] += out.size();
                }
                out.append(parts.get(task).contents());
            }
            return offsets;
        } finally {
            parts.subList(1, tasks).forEach(Bytes::close);
        }
    }
}
