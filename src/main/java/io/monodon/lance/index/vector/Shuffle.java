package io.monodon.lance.index.vector;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.ipc.SpillFile;
import io.monodon.base.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// Groups rows of fixed-width columns by partition in bounded memory. A full buffer goes to a temporary file as one
/// run, in partition order, and a partition is then read as a piece of each run.
final class Shuffle implements AutoCloseable {
    /// The most that one partition's rows may take.
    private static final int MAX_PARTITION_BYTES = 1 << 30;

    /// @param firstRows where each partition begins in the run, and then the run's length
    private record Run(long position, int[] firstRows) {}

    private final int[] widths;
    private final int rowBytes;
    private final int bufferBytes;
    private final long[] sizes;
    private final List<Run> runs = new ArrayList<>();
    private final ByteArrayOutputStream[] buffers;
    private long buffered;
    private @Nullable FileChannel file;

    Shuffle(int[] widths, int partitions, int bufferBytes) {
        this.widths = widths;
        this.bufferBytes = bufferBytes;
        rowBytes = Arrays.stream(widths).sum();
        sizes = new long[partitions];
        buffers = new ByteArrayOutputStream[partitions];
        Arrays.setAll(buffers, _ -> new ByteArrayOutputStream());
    }

    void add(int[] partitions, List<byte[]> columns) {
        for (int row = 0; row < partitions.length; row++) {
            if (++sizes[partitions[row]] * rowBytes > MAX_PARTITION_BYTES) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "A partition of the index passes the limit of 1 GiB; ask for more partitions");
            }
            for (int column = 0; column < widths.length; column++) {
                buffers[partitions[row]].write(columns.get(column), row * widths[column], widths[column]);
            }
        }
        buffered += (long) partitions.length * rowBytes;
        if (buffered > bufferBytes) {
            Uncheck.run(this::spill);
        }
    }

    private void spill() throws IOException {
        if (file == null) {
            file = SpillFile.openTemporary();
        }
        var run = new Run(file.position(), new int[buffers.length + 1]);
        OutputStream output = Channels.newOutputStream(file);
        for (int partition = 0; partition < buffers.length; partition++) {
            run.firstRows[partition + 1] = run.firstRows[partition] + buffers[partition].size() / rowBytes;
            buffers[partition].writeTo(output);
            buffers[partition] = new ByteArrayOutputStream();
        }
        runs.add(run);
        buffered = 0;
    }

    /// A partition's columns, with the rows in the order they came. No rows can be added afterwards.
    byte[][] take(int partition) {
        byte[][] columns = Arrays.stream(widths)
                .mapToObj(width -> new byte[(int) sizes[partition] * width])
                .toArray(byte[][]::new);
        int row = 0;
        for (Run run : runs) {
            row = split(Uncheck.get(() -> read(run, partition)), columns, row);
        }
        split(buffers[partition].toByteArray(), columns, row);
        buffers[partition] = new ByteArrayOutputStream();
        return columns;
    }

    private byte[] read(Run run, int partition) throws IOException {
        FileChannel at = requireNonNull(file).position(run.position + (long) run.firstRows[partition] * rowBytes);
        return Channels.newInputStream(at)
                .readNBytes((run.firstRows[partition + 1] - run.firstRows[partition]) * rowBytes);
    }

    private int split(byte[] rows, byte[][] columns, int firstRow) {
        int row = firstRow;
        for (int at = 0; at < rows.length; row++) {
            for (int column = 0; column < widths.length; at += widths[column++]) {
                System.arraycopy(rows, at, columns[column], row * widths[column], widths[column]);
            }
        }
        return row;
    }

    @Override
    public void close() {
        if (file != null) {
            Uncheck.run(file::close);
        }
    }
}
