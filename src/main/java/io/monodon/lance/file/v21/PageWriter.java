package io.monodon.lance.file.v21;

import io.monodon.base.ErrorCode;
import io.monodon.lance.encoding.ByteValues;
import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.ChunkCodec;
import io.monodon.lance.encoding.CompressedCodec;
import io.monodon.lance.encoding.DictionaryEncoder;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableCodec;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.EncodingHints;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.file.page.StorableTypes;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// Chooses the layout of each page of a column from its values and the field's hints.
final class PageWriter {
    /// Values of this size, or on average, get a full-zip page.
    private static final int LARGE_BYTES = 256;
    /// A chunk holds at least two values, so none may be huge.
    private static final int LONGEST_IN_CHUNK = 4 << 10;

    private final LanceField field;
    private final FileVersion version;
    private final BufferAllocator allocator;
    private final PageSink sink;
    private final EncodingHints hints;
    private final CodecChoice codecs;

    PageWriter(LanceField field, FileVersion version, BufferAllocator allocator, PageSink sink) {
        this.field = field;
        this.version = version;
        this.allocator = allocator;
        this.sink = sink;
        hints = new EncodingHints(field.metadata());
        codecs = new CodecChoice(hints, version);
    }

    void write(PendingPage page) {
        if (Blobs.isBlob(field) && Blobs.isOld(field)) {
            BlobPage.write(page, codecs, allocator, sink);
            return;
        }
        Levels levels = page.levels(false);
        if (tryWrite(page, levels)) {
            return;
        }
        // The page has too many levels between two values, or too many values for its dictionary's type of index.
        int rowCount = levels.rowCount();
        if (rowCount > 1) {
            int middle = levels.rowStart(0, rowCount / 2);
            for (int[] half : new int[][] {{0, middle}, {middle, levels.count()}}) {
                try (PendingPage part = page.slice(levels, half[0], half[1], allocator)) {
                    write(part);
                }
            }
        } else if (canZip(page.values())) {
            writeFullZip(page, levels);
        } else {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "One row of column '" + page.path().name(0)
                            + "' has more nested lists or distinct dictionary values than a Lance page can hold");
        }
    }

    private boolean tryWrite(PendingPage page, Levels levels) {
        Values values = page.values();
        if (values instanceof StructValues structs) {
            checkPacked(structs, levels);
        }
        if (ConstantPageWriter.tryWrite(values, levels, codecs, field.toArrow().getDictionary() == null, sink)) {
            return true;
        }
        if (field.toArrow().getDictionary() != null) {
            ArrowType.Int index = field.toArrow().getDictionary().getIndexType();
            return tryDictionary(
                    values, levels, index.getBitWidth() / 8, DictionaryEncoder.capacity(index), Double.MAX_VALUE);
        }
        if (values instanceof VariableValues && suitsDictionary(values)) {
            double limit = hints.dictionaryRatio() * (double) values.byteSize();
            if (tryDictionary(values, levels, 4, hints.dictionaryLimit(values.count()), limit)) {
                return true;
            }
        }
        if (prefersFullZip(values, page.path())) {
            writeFullZip(page, levels);
            return true;
        }
        CodecChoice.Choice choice = codecs.forChunks(values, CodecChoice.isText(field));
        if (values instanceof FixedValues
                && suitsDictionary(values)
                && tryDictionary(values, levels, 4, hints.dictionaryLimit(values.count()), 0.95 * choice.bytes())) {
            return true;
        }
        // Chunks would add nothing to plain values without levels, which a reader can find by their row alone.
        if (choice.codec() instanceof FixedCodec fixed && fixed.isPlain() && levels.isEmpty() && !hints.miniBlock()) {
            writeFullZip(page, levels);
            return true;
        }
        return miniBlock().tryWrite(values, levels, choice.codec(), null);
    }

    private void checkPacked(StructValues structs, Levels levels) {
        if (structs.children().isEmpty() && !levels.isEmpty()) {
            throw StorableTypes.refusal(field.name(), "is a struct without children that is null or in a list");
        }
        StorableTypes.checkPacked(field, structs, version);
    }

    private boolean suitsDictionary(Values values) {
        long width = values.plainWidth();
        return !hints.fullZip()
                && !hints.plain()
                && !hints.fsst()
                && (width < 0 || width == 16 || (width == 8 && version == FileVersion.V2_2))
                && values.count() >= DictionaryEncoder.FEWEST_VALUES
                && DictionaryEncoder.repeats(values.as(ByteValues.class));
    }

    private boolean tryDictionary(Values values, Levels levels, int indexWidth, int mostEntries, double mostBytes) {
        try (Values entries = values.newBuilder(allocator);
                var indices = new FixedValues(indexWidth, allocator);
                var block = new Bytes(allocator)) {
            if (!DictionaryEncoder.encode(values, mostEntries, entries, indices)) {
                return false;
            }
            ChunkCodec plain = entries instanceof VariableValues strings
                    ? new VariableCodec(strings.offsets().width())
                    : FixedCodec.of(entries);
            ChunkCodec codec = hints.dictionaryCompressor()
                    .filter(_ -> version == FileVersion.V2_2)
                    .<ChunkCodec>map(compressor -> new CompressedCodec(compressor, plain))
                    .orElse(plain);
            codec.encodeBlock(entries, 0, entries.count(), block);
            CodecChoice.Choice choice = codecs.forChunks(indices, false);
            var dictionary = new MiniBlockWriter.DictionaryBlock(codec, entries.count(), block.contents());
            return (double) block.size() + choice.bytes() < mostBytes
                    && miniBlock().tryWrite(indices, levels, choice.codec(), dictionary);
        }
    }

    private boolean prefersFullZip(Values values, LeafPath path) {
        if (values instanceof StructValues structs) {
            return !structs.children().stream().allMatch(FixedValues.class::isInstance);
        }
        if (!canZip(values)) {
            return false;
        }
        long average = values.byteSize() / values.count();
        long longest = values instanceof VariableValues strings ? strings.length(strings.longest()) : average;
        // Readers before Lance 13 misread a full-zip page of lists within a struct.
        if (hints.miniBlock() || path.hasStructAboveList()) {
            return longest > LONGEST_IN_CHUNK && version == FileVersion.V2_1;
        }
        return hints.fullZip() || average >= LARGE_BYTES || longest > LONGEST_IN_CHUNK;
    }

    private boolean canZip(Values values) {
        return field.toArrow().getDictionary() == null
                && (values instanceof VariableValues || values instanceof StructValues || values.plainWidth() > 0);
    }

    private MiniBlockWriter miniBlock() {
        return new MiniBlockWriter(codecs, allocator, sink);
    }

    private void writeFullZip(PendingPage page, Levels levels) {
        // Upstream miscounts the values in lists of a page without nulls, when it joins that to a page with some.
        Levels stored = page.path().hasLists() ? page.levels(true) : levels;
        FullZipWriter.write(page.values(), stored, codecs.forValues(page.values(), field), allocator, sink);
    }
}
