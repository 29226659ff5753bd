package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.DictionaryEncoder;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.blob.BlobWriter;
import io.monodon.lance.file.page.EncodingHints;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.StorableTypes;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.lance.proto.ContainerProto.ColumnKind;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/// Writes what [ArrayPage] reads.
final class ArrayLeafWriter extends ArrayColumnWriter {
    private static final ColumnKind BLOBS = ColumnKind.newBuilder()
            .setBlob(ColumnKind.Blob.newBuilder().setInner(ORDINARY))
            .build();
    /// A column of strings has indices of one byte, of which 0 is null.
    private static final int MOST_STRING_ENTRIES = 255;

    /// Null unless the field is a blob.
    private final @Nullable BlobWriter blobs;
    private final EncodingHints hints;
    private Values values;

    ArrayLeafWriter(LanceField field, String name, Values shape, FileOutput output, BlobWriter blobs) {
        super(field, name, output, Blobs.isBlob(field) ? BLOBS : ORDINARY);
        this.blobs = Blobs.isBlob(field) ? blobs : null;
        hints = new EncodingHints(field.metadata());
        values = Blobs.isBlob(field)
                ? BlobDescriptor.builder(field, output.allocator())
                : shape.newBuilder(output.allocator());
    }

    @Override
    void appendValid(Values source, int from, int to, long row) {
        int before = values.count();
        if (blobs != null) {
            blobs.write(field, source, from, to, values.as(StructValues.class));
        } else {
            values.append(source, from, to);
        }
        values.fillValidity();
        accountSince(before);
    }

    @Override
    void appendNulls(int count) {
        int before = values.count();
        if (blobs != null) {
            IntStream.range(0, count).forEach(_ -> BlobDescriptor.OLD_NULL.appendTo(values.as(StructValues.class)));
            values.fillValidity();
        } else {
            values.appendNulls(count);
        }
        accountSince(before);
    }

    private void accountSince(int first) {
        account(Math.max(values.count() - first, values.byteSize(first, values.count())));
    }

    @Override
    public void writeBuffered() {
        if (values.count() > 0) {
            write(values);
        }
    }

    /// Upstream learns from a struct's first page that it is packed, so there is one even without values.
    @Override
    public void finish() {
        flush();
        if (values instanceof StructValues && !hasPages()) {
            write(values);
        }
    }

    private void write(Values page) {
        var encoder = new ArrayEncoder(hints.compressor().orElse(null));
        if (page instanceof StructValues structs) {
            StorableTypes.checkPacked(field, structs, FileVersion.V2_0);
        }
        DictionaryEncoding dictionary = field.toArrow().getDictionary();
        ArrayLayout layout = dictionary != null
                ? encoder.typedDictionary(page, dictionary.getIndexType())
                : suitsDictionary(page) ? encoder.stringDictionary(page, MOST_STRING_ENTRIES) : null;
        if (layout != null || dictionary == null) {
            writePage(layout == null ? encoder.encode(page) : layout, page.count(), encoder.buffers());
            return;
        }
        // There are more distinct values than the type of index can tell apart.
        for (int[] half : new int[][] {{0, page.count() / 2}, {page.count() / 2, page.count()}}) {
            try (Values part = page.newBuilder(output.allocator())) {
                part.appendWithValidity(page, half[0], half[1]);
                write(part);
            }
        }
    }

    private boolean suitsDictionary(Values page) {
        return field.toArrow().getType() instanceof ArrowType.Utf8
                && !hints.plain()
                && page.count() >= DictionaryEncoder.FEWEST_VALUES
                && page.validity().zeroCount() < page.count();
    }

    @Override
    public void discard() {
        super.discard();
        values.close();
        values = values.newBuilder(output.allocator());
    }
}
