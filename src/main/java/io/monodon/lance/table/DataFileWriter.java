package io.monodon.lance.table;

import io.monodon.arrow.Batch;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.file.WrittenFile;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.storage.ObjectStore;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.memory.BufferAllocator;

/// Writes one data file of a table under a new name. Closing it before [#finish] discards it.
public final class DataFileWriter implements AutoCloseable {
    private final String name = UUID.randomUUID().toString().replace("-", "") + ".lance";
    private final FileVersion version;
    private final FileWriter writer;
    private long rowCount;

    public DataFileWriter(TableFiles files, LanceSchema schema, FileVersion version, BufferAllocator allocator) {
        this.version = version;
        writer = new FileWriter(files.store().child(TableFiles.DATA), name, schema, version, allocator);
        writer.allowExternalBlobs(uri -> ExternalBlobs.check(files, uri));
    }

    /// Borrows the batch.
    public void write(Batch batch) {
        writer.write(batch);
        rowCount += batch.rowCount();
    }

    public long rowCount() {
        return rowCount;
    }

    String name() {
        return name;
    }

    void addGlobalBuffer(byte[] bytes) {
        writer.addGlobalBuffer(MemorySegment.ofArray(bytes));
    }

    void putMetadata(Map<String, String> entries) {
        entries.forEach(writer::putMetadata);
    }

    long bytesWritten() {
        return writer.bytesWritten();
    }

    public DataFile finish() {
        WrittenFile written = writer.finish();
        return DataFile.newBuilder()
                .setPath(name)
                .addAllFieldIds(written.fieldIds())
                .addAllColumns(written.columns())
                .setMajorVersion(version.major())
                .setMinorVersion(version.minor())
                .setSize(written.size())
                .build();
    }

    @Override
    public void close() {
        writer.close();
    }

    /// Deletes a file that this class wrote and no commit names, with its blobs.
    public static void discard(TableFiles files, DataFile file) {
        ObjectStore data = files.store().child(TableFiles.DATA);
        data.delete(file.getPath());
        data.deleteFolder(file.getPath().substring(0, file.getPath().lastIndexOf('.')));
    }
}
