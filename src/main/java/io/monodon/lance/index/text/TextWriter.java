package io.monodon.lance.index.text;

import io.monodon.arrow.Vectors;
import io.monodon.base.Workers;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.table.Bitmaps;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.roaringbitmap.RoaringBitmap;

/// Writes a segment's files, a part at a time.
final class TextWriter {
    private static final int BATCH_TOKENS = 4096;

    private final SegmentBuild build;
    private final TextOptions options;
    private final BufferAllocator allocator;
    private int parts;

    TextWriter(SegmentBuild build, TextOptions options) {
        this.build = build;
        this.options = options;
        allocator = build.execution().allocator();
    }

    void write(MemoryPart part) {
        Documents documents = part.documents();
        if (documents.size() == 0) {
            return;
        }
        List<String> tokens = part.sortedTokens();
        // The postings keep only some cores busy while they are written.
        Workers.forEach(2, half -> {
            if (half == 0) {
                writePostings(part, tokens);
            } else {
                writeTokens(tokens);
                writeDocuments(documents);
            }
        });
        parts++;
    }

    private void writeTokens(List<String> tokens) {
        long tokenBytes = tokens.stream()
                .mapToLong(token -> token.getBytes(StandardCharsets.UTF_8).length)
                .sum();
        List<Field> ofTokens = List.of(TextFiles.TOKEN_MAP, TextFiles.TOKEN_COUNT, TextFiles.TOKEN_BYTES);
        writeFile(TextFiles.tokens(parts), ofTokens, Map.of(), 1, column -> switch (column) {
            case 0 -> Vectors.bytes(TextFiles.TOKEN_MAP, List.of(TokenMapWriter.write(tokens)), allocator);
            case 1 -> Vectors.integers(TextFiles.TOKEN_COUNT, 1, _ -> tokens.size(), allocator);
            default -> Vectors.integers(TextFiles.TOKEN_BYTES, 1, _ -> tokenBytes, allocator);
        });
    }

    private void writeDocuments(Documents documents) {
        List<Field> ofDocuments = List.of(TextFiles.ROW_ID, TextFiles.DOCUMENT_LENGTH);
        writeFile(
                TextFiles.documents(parts),
                ofDocuments,
                Map.of("total_tokens", String.valueOf(documents.totalLength())),
                documents.size(),
                column -> Vectors.integers(
                        ofDocuments.get(column),
                        documents.size(),
                        i -> column == 0 ? documents.rows()[i] : documents.lengths()[i],
                        allocator));
    }

    void finish() {
        var metadata = new TreeMap<>(TextFiles.layout(options.positions()));
        metadata.put(TextFiles.PARAMETERS, options.toJson());
        metadata.put(TextFiles.PARTS, IntStream.range(0, parts).boxed().toList().toString());
        metadata.put(TextFiles.AGREED, "true");
        if (options.tokenizer() == Tokenizer.SIMPLE) {
            metadata.put(TextFiles.SPACED, "true");
        } else if (options.tokenizer() == Tokenizer.MIXED) {
            metadata.put(TextFiles.MIXED, "true");
        }
        writeFile(
                TextFiles.METADATA,
                List.of(TextFiles.DELETED_FRAGMENTS),
                metadata,
                1,
                _ -> Vectors.bytes(
                        TextFiles.DELETED_FRAGMENTS, List.of(Bitmaps.encode(new RoaringBitmap())), allocator));
    }

    private void writePostings(MemoryPart part, List<String> tokens) {
        List<Field> fields = List.of(
                        TextFiles.BLOCKS,
                        TextFiles.BEST_SCORE,
                        TextFiles.HOLDERS,
                        TextFiles.GAPS,
                        TextFiles.GAP_OFFSETS)
                .subList(0, options.positions() ? 5 : 3);
        try (FileWriter file = build.create(TextFiles.postings(parts), new Schema(fields))) {
            TextFiles.layout(options.positions()).forEach(file::putMetadata);
            for (int from = 0; from < tokens.size(); from += BATCH_TOKENS) {
                build.execution().cancellation().check();
                List<String> some = tokens.subList(from, Math.min(tokens.size(), from + BATCH_TOKENS));
                var encoded = new Encoded[some.size()];
                Workers.forEach(
                        encoded.length,
                        i -> encoded[i] = encode(part.postings(some.get(i), options.positions()), part.documents()));
                file.write(encoded.length, column -> column(column, List.of(encoded)));
            }
            file.finish();
        }
    }

    private record Encoded(List<byte[]> blocks, float best, int holders, byte[] gaps, List<Integer> gapOffsets) {}

    private Encoded encode(Postings postings, Documents documents) {
        float weight = Bm25.of(documents).weight(postings.size());
        var blocks = new ArrayList<byte[]>(postings.bests().length);
        float best = 0;
        for (int from = 0; from < postings.size(); from += Postings.BLOCK) {
            float bestOfBlock = weight * postings.bests()[from / Postings.BLOCK];
            blocks.add(postings.encodeBlock(from, Math.min(postings.size(), from + Postings.BLOCK), bestOfBlock));
            best = Math.max(best, bestOfBlock);
        }
        var offsets = new ArrayList<Integer>();
        byte[] gaps = options.positions() ? postings.encodeGaps(offsets::add) : new byte[0];
        return new Encoded(blocks, best, postings.size(), gaps, offsets);
    }

    private FieldVector column(int column, List<Encoded> rows) {
        return switch (column) {
            case 0 ->
                lists(
                        TextFiles.BLOCKS,
                        rows.stream().map(Encoded::blocks).toList(),
                        items -> (block, i) -> ((LargeVarBinaryVector) items).setSafe(i, block));
            case 1 -> {
                var scores = new float[rows.size()];
                IntStream.range(0, scores.length).forEach(i -> scores[i] = rows.get(i).best);
                yield Vectors.floats(TextFiles.BEST_SCORE, scores, allocator);
            }
            case 2 -> Vectors.integers(TextFiles.HOLDERS, rows.size(), i -> rows.get(i).holders, allocator);
            case 3 ->
                Vectors.bytes(TextFiles.GAPS, rows.stream().map(Encoded::gaps).toList(), allocator);
            default ->
                lists(
                        TextFiles.GAP_OFFSETS,
                        rows.stream().map(Encoded::gapOffsets).toList(),
                        items -> (offset, i) -> ((UInt4Vector) items).setSafe(i, offset));
        };
    }

    private <T> FieldVector lists(Field field, List<List<T>> rows, Function<FieldVector, ObjIntConsumer<T>> setter) {
        return Vectors.build(field, allocator, vector -> {
            var list = (ListVector) vector;
            list.allocateNew();
            ObjIntConsumer<T> set = setter.apply(list.getDataVector());
            for (int row = 0; row < rows.size(); row++) {
                int at = list.startNewValue(row);
                for (T item : rows.get(row)) {
                    set.accept(item, at++);
                }
                list.endValue(row, rows.get(row).size());
            }
            list.setValueCount(rows.size());
        });
    }

    private void writeFile(
            String name, List<Field> fields, Map<String, String> metadata, int rows, IntFunction<FieldVector> column) {
        try (FileWriter file = build.create(name, new Schema(fields))) {
            metadata.forEach(file::putMetadata);
            file.write(rows, column);
            file.finish();
        }
    }
}
