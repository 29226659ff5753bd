package io.monodon.parquet;

import static io.monodon.lance.encoding.Malformed.require;
import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
import org.jspecify.annotations.Nullable;

/// Reads one leaf column of one row group. Levels, dictionary indices and the usual plain values are decoded in bulk,
/// and the rest one by one by the library. A dictionary is converted once.
final class ChunkReader {
    private static final int MOST_LEVELS = 1 << 25;
    private static final int LEVELS_AHEAD = 1024;

    private interface Numbers {
        void read(int[] into, int from, int to) throws IOException;
    }

    private interface Appender {
        void append(int count, Values into);
    }

    private final ColumnDescriptor column;
    private final PageReader pages;
    private final ValueDecoder decoder;
    private final @Nullable PlainDecoder plain;
    private final Values dictionary;
    private long valuesLeft;
    private Page page;
    private int[] repetitions = {};
    private int[] definitions = {};
    private int size;

    ChunkReader(ParquetColumn.Leaf leaf, PageReader pages, boolean exact) throws IOException {
        this.pages = pages;
        column = leaf.stored();
        decoder = ValueDecoder.of(leaf, exact);
        plain = PlainDecoder.of(leaf, exact);
        valuesLeft = pages.getTotalValueCount();
        dictionary = ArrowValues.builder(leaf.field(), null);
        DictionaryPage stored = pages.readDictionaryPage();
        if (stored != null) {
            ByteBufferInputStream bytes = stored.getBytes().toInputStream();
            require(
                    stored.getDictionarySize() >= 0 && stored.getDictionarySize() / Byte.SIZE <= bytes.available(),
                    "a dictionary is shorter than it says");
            appender(Encoding.PLAIN, stored.getDictionarySize(), bytes).append(stored.getDictionarySize(), dictionary);
        }
        page = new Page(pages.readPage());
    }

    private Appender appender(Encoding encoding, int valueCount, ByteBufferInputStream bytes) throws IOException {
        PlainDecoder bulk = encoding == Encoding.PLAIN ? plain : null;
        if (bulk != null) {
            ByteBuffer rest = bytes.slice(bytes.available()).order(ByteOrder.LITTLE_ENDIAN);
            return (count, into) -> bulk.append(rest, count, into);
        }
        ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(valueCount, bytes);
        return (count, into) -> {
            for (int i = 0; i < count; i++) {
                decoder.append(reader, into);
            }
        };
    }

    /// The most bytes that its values can take beyond those of their pages.
    long expandedBytes() {
        long longest = dictionary instanceof VariableValues strings && strings.count() > 0
                ? strings.byteSize(strings.longest(), strings.longest() + 1)
                : dictionary.plainWidth();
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

    private void makeRoom(int added) {
        if (size + added > MOST_LEVELS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The lists of a few rows pass the limit of " + MOST_LEVELS + " items");
        }
        if (size + added > definitions.length) {
            repetitions = Arrays.copyOf(repetitions, Math.max(size + added, 2 * size));
            definitions = Arrays.copyOf(definitions, repetitions.length);
        }
    }

    private final class Page {
        private final Numbers repeats;
        private final Numbers defines;
        private final @Nullable Numbers indices;
        private final @Nullable Appender values;
        private int left;

        /// Repetition levels that have been decoded, since only the next one tells whether a row has ended.
        private int[] ahead = {};

        private int taken;

        Page(DataPage stored) throws IOException {
            ByteBufferInputStream bytes;
            Encoding encoding;
            switch (stored) {
                case DataPageV1 first -> {
                    bytes = first.getBytes().toInputStream();
                    encoding = first.getValueEncoding();
                    repeats = levels(
                            column.getMaxRepetitionLevel(),
                            first.getRlEncoding(),
                            ValuesType.REPETITION_LEVEL,
                            first,
                            bytes);
                    defines = levels(
                            column.getMaxDefinitionLevel(),
                            first.getDlEncoding(),
                            ValuesType.DEFINITION_LEVEL,
                            first,
                            bytes);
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
            // A page of nulls may lack even the width of its indices.
            indices = encoding.usesDictionary()
                    ? new HybridDecoder(bytes.available() == 0 ? 0 : bytes.read(), bytes.slice(bytes.available()))::read
                    : null;
            values = encoding.usesDictionary() ? null : appender(encoding, left, bytes);
        }

        private Numbers levels(
                int most, Encoding encoding, ValuesType kind, DataPage stored, ByteBufferInputStream bytes)
                throws IOException {
            if (most == 0 || encoding == Encoding.RLE) {
                return levels(
                        most,
                        most == 0
                                ? BytesInput.empty()
                                : BytesInput.from(bytes.slice(BytesUtils.readIntLittleEndian(bytes))));
            }
            ValuesReader reader = encoding.getValuesReader(column, kind);
            reader.initFromPage(stored.getValueCount(), bytes);
            return (into, from, to) -> IntStream.range(from, to).forEach(i -> into[i] = reader.readInteger());
        }

        private static Numbers levels(int most, BytesInput stored) throws IOException {
            if (most == 0) {
                // They are all 0, as the arrays are.
                return (_, _, _) -> {};
            }
            ByteBufferInputStream bytes = stored.toInputStream();
            return new HybridDecoder(BytesUtils.getWidthFromMaxInt(most), bytes.slice(bytes.available()))::read;
        }

        /// Stops at the page's end, or before a row too many. Returns how many rows it has begun.
        int readLevels(int rows) throws IOException {
            int first = size;
            int begun = 0;
            if (column.getMaxRepetitionLevel() == 0) {
                begun = Math.clamp(left, 0, rows);
                makeRoom(begun);
                size += begun;
                left -= begun;
            } else {
                for (; left > 0 && (nextRepetition() > 0 || begun < rows); left--) {
                    begun += ahead[taken] == 0 ? 1 : 0;
                    makeRoom(1);
                    repetitions[size++] = ahead[taken++];
                }
            }
            defines.read(definitions, first, size);
            return begun;
        }

        private int nextRepetition() throws IOException {
            if (taken == ahead.length) {
                ahead = new int[Math.min(left, LEVELS_AHEAD)];
                repeats.read(ahead, 0, ahead.length);
                taken = 0;
            }
            return ahead[taken];
        }

        /// Appends the values of the levels from `first` on.
        void readValues(int first, int slot, Values into) throws IOException {
            Bitmap validity = into.validity();
            int start = validity.length();
            for (int from = first, to; from < size; from = to) {
                int differing = Arrays.mismatch(definitions, from, size - 1, definitions, from + 1, size);
                to = differing < 0 ? size : from + differing + 1;
                if (definitions[from] >= slot) {
                    validity.appendRun(definitions[from] == column.getMaxDefinitionLevel(), to - from);
                }
            }
            var picked = new int[indices == null ? 0 : validity.length() - start];
            for (int from = start, to; from < validity.length(); from = to) {
                to = validity.runEnd(from, validity.length());
                if (indices != null) {
                    indices.read(picked, from - start, (validity.get(from) ? to : from) - start);
                } else if (validity.get(from)) {
                    requireNonNull(values).append(to - from, into);
                } else {
                    into.appendEmpty(to - from);
                }
            }
            if (indices != null) {
                into.gather(dictionary, picked);
            }
        }
    }
}
