package io.monodon.arrow.ipc;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/// Batches set aside in a temporary file, which only this process can reach and which goes when it is closed.
public final class SpillFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileChannel file;
    private final IpcWriter writer;
    private final OutputStream output;
    private boolean written;

    /// Dictionary columns come back plain.
    public SpillFile(Schema schema) {
        file = openTemporary();
        output = new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES);
        writer = new IpcWriter(Fields.rewrite(schema, field -> Fields.withDictionary(field, null)), output, false);
    }

    /// An empty file that goes when it is closed.
    public static FileChannel openTemporary() {
        try {
            return FileChannel.open(
                    Files.createTempFile("monodon-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Writes the remaining batches, and gives a stream of them that owns the file.
    public static BatchStream of(BatchStream batches, BufferAllocator allocator) {
        var spill = new SpillFile(batches.schema());
        try {
            Batches.forEach(batches, spill::add);
            BatchStream back = spill.read(allocator);
            return Batches.stream(batches.schema(), back::next, spill::close);
        } catch (RuntimeException e) {
            spill.close();
            throw e;
        }
    }

    /// Borrows the batch. None can be added after the first read.
    public void add(Batch batch) {
        writer.write(batch);
    }

    /// The batches from the first on. This ends any earlier read.
    public BatchStream read(BufferAllocator allocator) {
        try {
            if (!written) {
                writer.finish();
                output.flush();
                written = true;
            }
            return Ipc.read(new BufferedInputStream(Channels.newInputStream(file.position(0))), allocator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
