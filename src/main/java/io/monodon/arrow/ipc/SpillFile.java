package io.monodon.arrow.ipc;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.function.Uncheck;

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
        return Uncheck.get(
                () -> FileChannel.open(Files.createTempFile("monodon-", ".spill"), READ, WRITE, DELETE_ON_CLOSE));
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
        if (!written) {
            writer.finish();
            Uncheck.run(output::flush);
            written = true;
        }
        return Ipc.read(
                new BufferedInputStream(Channels.newInputStream(Uncheck.get(() -> file.position(0)))), allocator);
    }

    @Override
    public void close() {
        Uncheck.run(file::close);
    }
}
