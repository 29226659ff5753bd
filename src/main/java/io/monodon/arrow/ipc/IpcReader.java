package io.monodon.arrow.ipc;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The batches of an upload, with the dictionaries that they refer to.
final class IpcReader implements BatchStream {
    private final IpcInput input;
    private final BufferAllocator allocator;
    private final Schema sent;
    private final Schema schema;
    private final Map<Long, Field> dictionaryFields = new HashMap<>();
    private final Map<Long, FieldVector> dictionaries = new HashMap<>();
    private boolean ended;

    IpcReader(IpcInput input, BufferAllocator allocator) {
        this.input = input;
        this.allocator = allocator;
        try {
            sent = input.schema();
            schema = Fields.rewrite(sent, field -> IpcSchemas.withoutViews(noteDictionary(field)));
        } catch (IOException | RuntimeException e) {
            input.close();
            throw explain(e);
        }
    }

    private Field noteDictionary(Field field) {
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding == null) {
            return field;
        }
        if (!field.getChildren().isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("Lance cannot store the nested dictionary column " + field);
        }
        Field values = Fields.withDictionary(field, null);
        Field other = dictionaryFields.put(encoding.getId(), values);
        if (other != null && !other.getType().equals(values.getType())) {
            throw Ipc.invalid("dictionary " + encoding.getId() + " has two types");
        }
        return Fields.withDictionary(field, new DictionaryEncoding(0, false, encoding.getIndexType()));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        try {
            while (!ended) {
                Message message = input.next();
                if (message == null) {
                    ended = true;
                } else if (message.headerType() == MessageHeader.RecordBatch) {
                    return read(message, (RecordBatch) message.header(new RecordBatch()), sent, schema);
                } else if (message.headerType() == MessageHeader.DictionaryBatch) {
                    readDictionary(message, (DictionaryBatch) message.header(new DictionaryBatch()));
                } else {
                    throw Ipc.invalid("a message is neither a batch nor a dictionary");
                }
            }
            return null;
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
    }

    private Batch read(Message message, RecordBatch header, Schema wire, Schema plain) throws IOException {
        try (ArrowBuf body = input.body(message, allocator);
                var buffers = new IpcBuffers(header, body, allocator)) {
            var loader = new IpcLoader(header, buffers, dictionaries);
            int rows = IpcLoader.count(header.length());
            return Batches.build(
                    wire.getFields().size(),
                    rows,
                    column -> loader.column(
                            wire.getFields().get(column), plain.getFields().get(column), rows, allocator));
        }
    }

    private void readDictionary(Message message, DictionaryBatch header) throws IOException {
        Field field = dictionaryFields.get(header.id());
        if (field == null) {
            throw Ipc.invalid("no column uses dictionary " + header.id());
        }
        var wire = new Schema(List.of(field));
        try (Batch values = read(message, header.data(), wire, Fields.rewrite(wire, IpcSchemas::withoutViews))) {
            FieldVector old = dictionaries.get(header.id());
            List<FieldVector> parts =
                    header.isDelta() && old != null ? List.of(old, values.column(0)) : values.columns();
            dictionaries.put(header.id(), Vectors.concat(parts, allocator));
            if (old != null) {
                old.close();
            }
        }
    }

    /// Flatbuffers and the decompressors report bad bytes by whichever exception they happen to cause.
    private static RuntimeException explain(Exception failure) {
        return switch (failure) {
            case MonodonException e -> e;
            case OutOfMemoryException e -> e;
            case UncheckedIOException e -> explain(requireNonNull(e.getCause()));
            case EOFException _ -> Ipc.invalid("it ends before its end marker");
            case IOException e -> ErrorCode.INVALID_INPUT.error("The Arrow data cannot be read: " + e.getMessage(), e);
            default -> ErrorCode.INVALID_INPUT.error("The Arrow data cannot be read: " + failure, failure);
        };
    }

    @Override
    public void close() {
        dictionaries.values().forEach(FieldVector::close);
        dictionaries.clear();
        input.close();
    }
}
