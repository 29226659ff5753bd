package io.monodon.tables.iceberg;

import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import java.lang.foreign.MemorySegment;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/// A new file, which is whole and durable once its stream is closed.
record StoredOutput(String location, ObjectStore store, String path) implements OutputFile {
    @Override
    public PositionOutputStream create() {
        return new Writing(store.create(path));
    }

    /// Iceberg gives each file a name of its own, so there is never one to overwrite.
    @Override
    public PositionOutputStream createOrOverwrite() {
        return create();
    }

    @Override
    public InputFile toInputFile() {
        return new StoredInput(
                location,
                store,
                path,
                store.stat(path).orElseThrow(() -> store.missing(path)).size());
    }

    private static final class Writing extends PositionOutputStream {
        private final ObjectWriter writer;
        private boolean closed;

        Writing(ObjectWriter writer) {
            this.writer = writer;
        }

        @Override
        public long getPos() {
            return writer.position();
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                writer.write(MemorySegment.ofArray(bytes).asSlice(offset, length));
            } catch (RuntimeException e) {
                closed = true;
                writer.close();
                throw e;
            }
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                try (writer) {
                    writer.commit();
                }
            }
        }
    }
}
