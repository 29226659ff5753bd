package io.monodon.lance.index.text;

import io.monodon.arrow.RowRanges;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.Segment;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Field;

/// A part in a segment's files. What it decodes stays in the table cache.
record StoredPart(Segment segment, long number, boolean older, BufferAllocator allocator) implements Part {
    private record Key(long part, String token, boolean withPositions) {}

    @Override
    public Documents documents() {
        String name = TextFiles.documents(number);
        return segment.cached(name, Documents.class, () -> readDocuments(name), read -> 12L * read.size());
    }

    private Documents readDocuments(String name) {
        try (FileReader file = segment.open(name)) {
            RowRanges all = RowRanges.of(0, file.rowCount());
            try (var ids = (UInt8Vector) read(file, TextFiles.ROW_ID, all);
                    var lengths = (UInt4Vector) read(file, TextFiles.DOCUMENT_LENGTH, all)) {
                return new Documents(
                        IntStream.range(0, all.rowCount()).mapToLong(ids::get).toArray(),
                        IntStream.range(0, all.rowCount()).map(lengths::get).toArray());
            }
        }
    }

    TokenMap tokens() {
        String name = TextFiles.tokens(number);
        return segment.cached(name, TokenMap.class, () -> readTokens(name), TokenMap::byteSize);
    }

    private TokenMap readTokens(String name) {
        try (FileReader file = segment.open(name);
                var map = (LargeVarBinaryVector) read(file, TextFiles.TOKEN_MAP, RowRanges.of(0, 1))) {
            return new TokenMap(map.get(0));
        }
    }

    @Override
    public Postings postings(String token, boolean withPositions) {
        int row = tokens().find(token);
        if (row == -1) {
            return Postings.NONE;
        }
        Documents documents = documents();
        return segment.cached(
                new Key(number, token, withPositions),
                Postings.class,
                () -> readPostings(row, withPositions, documents),
                Postings::byteSize);
    }

    private Postings readPostings(int row, boolean withPositions, Documents documents) {
        try (FileReader file = segment.open(TextFiles.postings(number))) {
            RowRanges rows = RowRanges.of(Objects.checkIndex(row, file.rowCount()), row + 1L);
            Postings postings;
            try (var holders = (UInt4Vector) read(file, TextFiles.HOLDERS, rows);
                    var blocks = (ListVector) read(file, TextFiles.BLOCKS, rows)) {
                List<?> stored = blocks.getObject(0);
                postings = Postings.decode(
                        Objects.checkIndex(holders.get(0), documents.size() + 1),
                        block -> (byte[]) stored.get(block),
                        older,
                        documents);
            }
            if (!withPositions) {
                return postings;
            }
            if (older) {
                try (FieldVector positions =
                        file.column(TextFiles.OLDER_POSITIONS).read(rows, allocator)) {
                    return postings.withOlderPositions((List<?>) positions.getObject(0));
                }
            }
            try (var gaps = (LargeVarBinaryVector) read(file, TextFiles.GAPS, rows)) {
                return postings.withGaps(gaps.get(0));
            }
        } catch (IndexOutOfBoundsException | BufferUnderflowException | ArithmeticException e) {
            throw ErrorCode.DAMAGED_FILE.error("Index '" + segment.name() + "' has damaged postings", e);
        }
    }

    private FieldVector read(FileReader file, Field field, RowRanges rows) {
        return file.column(field.getName()).read(rows, allocator);
    }

    @Override
    public List<String> near(EditAutomaton automaton, int most) {
        return tokens().near(automaton, most);
    }

    @Override
    public long[] addressesOf(long[] rows) {
        return segment.addressesOf(rows);
    }
}
