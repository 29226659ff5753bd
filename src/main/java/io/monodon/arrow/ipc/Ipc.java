package io.monodon.arrow.ipc;

import com.google.protobuf.ByteString;
import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.arrow.memory.BufferAllocator;

/// Arrow's stream and file formats, in and out.
public final class Ipc {
    public static final String STREAM_TYPE = "application/vnd.apache.arrow.stream";

    /// The most bytes in one uploaded batch, both as sent and once decompressed.
    public static final long MAX_BATCH_BYTES = 4L << 30;

    /// The most bytes in an uploaded schema or batch header.
    public static final int MAX_HEADER_BYTES = 16 << 20;

    /// The most fields, at all depths, in an uploaded schema.
    public static final int MAX_FIELDS = 50_000;

    static final ByteString MAGIC = ByteString.copyFromUtf8("ARROW1");

    private Ipc() {}

    /// Reads an untrusted upload in either format, checking all of it. The schema is read at once. Dictionary
    /// columns come out as plain values and view types as their plain kin. Closing the result leaves `input` open.
    public static BatchStream read(InputStream input, BufferAllocator allocator) {
        return new IpcReader(new IpcInput(input), allocator);
    }

    /// Writes the remaining batches, and closes neither argument. A failure leaves the end marker unwritten.
    public static void writeStream(BatchStream batches, OutputStream output) {
        new IpcWriter(batches.schema(), output, false).write(batches);
    }

    /// As [#writeStream], in the file format.
    public static void writeFile(BatchStream batches, OutputStream output) {
        new IpcWriter(batches.schema(), output, true).write(batches);
    }

    static MonodonException invalid(String problem) {
        return ErrorCode.INVALID_INPUT.error("The Arrow data is not valid: " + problem);
    }
}
