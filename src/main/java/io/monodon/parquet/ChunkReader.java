package io.monodon.parquet;

import static io.monodon.lance.encoding.Malformed.require;
import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.dictionary.DictionaryValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.jspecify.annotations.Nullable;

/// Reads one leaf column of one row group. The library decodes levels and encodings; plain pages of numbers are copied,
/// and a dictionary is converted once.
final class ChunkReader {
    private static final int MOST_LEVELS = 1 << 25;

    private interface Levels {
        int next() throws IOException;
    }

    private final ColumnDescriptor column;
    private final PageReader pages;
    private final ValueDecoder decoder;
    private final int plainWidth;
    private final Values dictionary;
    private long valuesLeft;
    private Page page;
    private short[] repetitions = new short[1024];
    private short[] definitions = new short[1024];
    private int size;

    ChunkReader(ParquetColumn.Leaf leaf, PageReader pages, boolean exact) throws IOException {
        this.pages = pages;
        column = leaf.stored();
        decoder = ValueDecoder.of(leaf, exact);
        plainWidth = ValueDecoder.plainWidth(leaf);
        valuesLeft = pages.getTotalValueCount();
        dictionary = ArrowValues.builder(leaf.field(), null);
        DictionaryPage stored = pages.readDictionaryPage();
        if (stored != null) {
            ValuesReader entries = Encoding.PLAIN.getValuesReader(column, ValuesType.VALUES);
            entries.initFromPage(stored.getDictionarySize(), stored.getBytes().toInputStream());
            for (int i = 0; i < stored.getDictionarySize(); i++) {
                decoder.append(entries, dictionary);
            }
        }
        page = new Page(pages.readPage());
    }

    /// The most bytes that its values can take beyond those of their pages.
    long expandedBytes() {
        long longest = IntStream.range(0, dictionary.count())
                .mapToLong(i -> dictionary.byteSize(i, i + 1))
                .max()
                .orElse(0);
        return pages.getTotalValueCount() * Math.max(longest, Long.BYTES);
    }

    /// How many pairs of levels the last [#read] met.
    int size() {
        return size;
    }

    int repetition(int index) {
        return repetitions[index];
    }

    int definition(int index) {
        return definitions[index];
    }

    /// Appends the values of the next rows. Below the definition level `slot`, a list above is null or empty, so
    /// there is not even a null.
    void read(int rows, int slot, Values into) throws IOException {
        size = 0;
        while (true) {
            int first = size;
            rows -= page.readLevels(rows);
            page.readValues(first, slot, into);
            // A row can go on in the next page.
            if (page.left > 0 || valuesLeft <= 0) {
                break;
            }
            page = new Page(pages.readPage());
        }
        require(rows == 0, "a column has fewer rows than its row group");
    }

    private void add(int repetition, int definition) {
        if (size == definitions.length) {
            if (size == MOST_LEVELS) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "The lists of a few rows pass the limit of " + MOST_LEVELS + " items");
            }
            repetitions = Arrays.copyOf(repetitions, 2 * size);
            definitions = Arrays.copyOf(definitions, 2 * size);
        }
        repetitions[size] = (short) repetition;
        definitions[size++] = (short) definition;
    }

    private final class Page {
        private final Levels repeats;
        private final Levels defines;
        private final ByteBufferInputStream bytes;
        private final Encoding encoding;
        /// Null if the values are copied.
        private final @Nullable ValuesReader values;
        private int left;
        private int nextRepetition;

        Page(DataPage stored) throws IOException {
            switch (stored) {
                case DataPageV1 first -> {
                    bytes = first.getBytes().toInputStream();
                    encoding = first.getValueEncoding();
                    repeats = reader(first.getRlEncoding(), ValuesType.REPETITION_LEVEL, first, bytes)::readInteger;
                    defines = reader(first.getDlEncoding(), ValuesType.DEFINITION_LEVEL, first, bytes)::readInteger;
                }
                case DataPageV2 second -> {
                    bytes = second.getData().toInputStream();
                    encoding = second.getDataEncoding();
                    repeats = levels(column.getMaxRepetitionLevel(), second.getRepetitionLevels());
                    defines = levels(column.getMaxDefinitionLevel(), second.getDefinitionLevels());
                }
                case null, default -> throw new Malformed("a column lacks a page");
            }
            left = stored.getValueCount();
            valuesLeft -= left;
            nextRepetition = left > 0 ? repeats.next() : 0;
            values = encoding == Encoding.PLAIN && plainWidth > 0
                    ? null
                    : reader(encoding, ValuesType.VALUES, stored, bytes);
        }

        private ValuesReader reader(Encoding encoding, ValuesType kind, DataPage stored, ByteBufferInputStream bytes)
                throws IOException {
            // Only the indices are asked of a reader with a dictionary.
            ValuesReader reader = encoding.usesDictionary()
                    ? new DictionaryValuesReader(null)
                    : encoding.getValuesReader(column, kind);
            reader.initFromPage(stored.getValueCount(), bytes);
            return reader;
        }

        private static Levels levels(int most, BytesInput stored) throws IOException {
            return most == 0
                    ? () -> 0
                    : new RunLengthBitPackingHybridDecoder(BytesUtils.getWidthFromMaxInt(most), stored.toInputStream())
                            ::readInt;
        }

        /// Stops at the page's end, or before a row too many. Returns how many rows it has begun.
        int readLevels(int rows) throws IOException {
            boolean flat = column.getMaxRepetitionLevel() == 0;
            boolean required = column.getMaxDefinitionLevel() == 0;
            int begun = 0;
            while (left > 0 && (nextRepetition > 0 || begun < rows)) {
                begun += nextRepetition == 0 ? 1 : 0;
                add(nextRepetition, required ? 0 : defines.next());
                nextRepetition = --left == 0 || flat ? 0 : repeats.next();
            }
            return begun;
        }

        /// Appends the values of the levels from `first` on.
        void readValues(int first, int slot, Values into) throws IOException {
            Bitmap validity = into.validity();
            int start = validity.length();
            for (int from = first, to = first; from < size; from = to) {
                while (to < size && definitions[to] == definitions[from]) {
                    to++;
                }
                if (definitions[from] >= slot) {
                    validity.appendRun(definitions[from] == column.getMaxDefinitionLevel(), to - from);
                }
            }
            if (encoding.usesDictionary()) {
                var indices = new int[validity.length() - start];
                for (int i = 0; i < indices.length; i++) {
                    indices[i] =
                            validity.get(start + i) ? requireNonNull(values).readValueDictionaryId() : 0;
                }
                into.gather(dictionary, indices);
                return;
            }
            for (int from = start, to; from < validity.length(); from = to) {
                to = validity.runEnd(from, validity.length());
                if (!validity.get(from)) {
                    into.appendEmpty(to - from);
                } else if (values == null) {
                    into.appendPlain(MemorySegment.ofBuffer(bytes.slice((to - from) * plainWidth)), 0, to - from);
                } else {
                    for (int i = from; i < to; i++) {
                        decoder.append(values, into);
                    }
                }
            }
        }
    }
}
