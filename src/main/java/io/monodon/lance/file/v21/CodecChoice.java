package io.monodon.lance.file.v21;

import io.monodon.arrow.value.Kind;
import io.monodon.lance.encoding.ByteStreamSplitCodec;
import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.ChunkCodec;
import io.monodon.lance.encoding.CompressedCodec;
import io.monodon.lance.encoding.Compressor;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.FsstCodec;
import io.monodon.lance.encoding.FsstTable;
import io.monodon.lance.encoding.InlineBitPackingCodec;
import io.monodon.lance.encoding.OutOfLineBitPackingCodec;
import io.monodon.lance.encoding.PackedStructCodec;
import io.monodon.lance.encoding.RunLengthCodec;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.ValueCodec;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableCodec;
import io.monodon.lance.encoding.VariablePackedStructCodec;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.file.page.EncodingHints;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.LanceField;
import java.util.List;
import java.util.OptionalDouble;

/// Picks the encoding of a page's values, mostly by trying the candidates on a sample.
record CodecChoice(EncodingHints hints, FileVersion version) {
    private static final int SAMPLE_CHUNKS = 12;
    /// Less text than this does not pay for a symbol table.
    private static final int FSST_LEAST_BYTES = 16 << 10;
    /// From this size on, a string has enough repeats of its own for zstd.
    private static final int LARGE_VALUE_BYTES = 32 << 10;
    /// An encoding has to save this much to be worth decoding.
    private static final double WORTHWHILE = 0.95;

    /// A codec, and about how many bytes it makes of the values.
    record Choice(ChunkCodec codec, double bytes) {}

    Choice forChunks(Values values, boolean text) {
        return switch (values) {
            case FixedValues numbers when Unsigned.isWidth(numbers.width()) -> forNumbers(numbers);
            case VariableValues strings -> forStrings(strings, text);
            case StructValues structs -> new Choice(PackedStructCodec.of(structs), (double) values.byteSize());
            case VectorValues _ -> new Choice(FixedCodec.of(values), (double) values.byteSize());
            default -> compressed(new Choice(FixedCodec.of(values), (double) values.byteSize()), values);
        };
    }

    private Choice forNumbers(FixedValues numbers) {
        int width = numbers.width();
        var best = new Choice(FixedCodec.of(numbers), (double) numbers.byteSize());
        if (hints.plain()) {
            return best;
        }
        Choice runs = measure(new RunLengthCodec(width), numbers);
        OptionalDouble threshold = hints.runThreshold();
        if (threshold.isEmpty()) {
            best = better(best, runs);
        } else if (runs.bytes() / (width + 1) < threshold.getAsDouble() * numbers.count()) {
            return compressed(runs, numbers);
        }
        best = compressed(better(best, measure(new InlineBitPackingCodec(width), numbers)), numbers);
        if (hints.compressor().isEmpty() || width < 4 || hints.byteStreamSplit().equals("off")) {
            return best;
        }
        Choice split = measure(new CompressedCodec(hints.compressor().get(), new ByteStreamSplitCodec(width)), numbers);
        return hints.byteStreamSplit().equals("on") ? split : better(best, split);
    }

    private Choice forStrings(VariableValues strings, boolean text) {
        var plain = new Choice(new VariableCodec(strings.offsets().width()), (double) strings.byteSize());
        if (!mayUseFsst(strings, text)) {
            return compressed(plain, strings);
        }
        Choice fsst = measure(FsstCodec.train(strings), strings);
        return hints.fsst() ? fsst : better(plain, new Choice(fsst.codec(), fsst.bytes() + FsstTable.STORED_BYTES));
    }

    private boolean mayUseFsst(VariableValues strings, boolean text) {
        return hints.fsst()
                || (text
                        && !hints.plain()
                        && hints.compressor().isEmpty()
                        && strings.data().size() >= FSST_LEAST_BYTES);
    }

    private Choice compressed(Choice inner, Values values) {
        return hints.compressor()
                .map(compressor -> measure(new CompressedCodec(compressor, inner.codec()), values))
                .orElse(inner);
    }

    private static Choice better(Choice simpler, Choice other) {
        return other.bytes() < WORTHWHILE * simpler.bytes() ? other : simpler;
    }

    private Choice measure(ChunkCodec codec, Values values) {
        List<Bytes> buffers = Bytes.onHeap(codec.bufferCount());
        int chunkBytes = hints.chunkBytes(version);
        long plainBytes = 0;
        long bytes = 0;
        for (int from = 0; from < values.count(); ) {
            int count = codec.chunkValues(values, from, chunkBytes);
            int to = Math.min(values.count(), from + count);
            codec.encode(values, from, to, buffers);
            plainBytes += values.byteSize(from, to);
            for (Bytes buffer : buffers) {
                bytes += buffer.size();
                buffer.truncate(0);
            }
            from += Math.max(count, values.count() / SAMPLE_CHUNKS);
        }
        return new Choice(codec, (double) bytes / (double) Math.max(1, plainBytes) * (double) values.byteSize());
    }

    ValueCodec forValues(Values values, LanceField field) {
        return switch (values) {
            case VariableValues strings -> forLargeStrings(strings, isText(field));
            case StructValues structs ->
                new VariablePackedStructCodec(structs.children().stream()
                        .map(child -> child instanceof VariableValues strings
                                ? new VariablePackedStructCodec.Child(
                                        new VariableCodec(strings.offsets().width()),
                                        strings.offsets().width())
                                : new VariablePackedStructCodec.Child(FixedCodec.of(child), 0))
                        .toList());
            default -> FixedCodec.of(values);
        };
    }

    private ValueCodec forLargeStrings(VariableValues strings, boolean text) {
        var plain = new VariableCodec(strings.offsets().width());
        if (hints.compressor().isPresent()) {
            // Upstream cannot read a null among values that are each compressed with LZ4.
            return new CompressedCodec(
                    new Compressor(
                            Compressor.ZSTD.scheme(), hints.compressor().get().level()),
                    plain);
        }
        int longest = strings.longest();
        if (!hints.plain() && !hints.fsst() && strings.length(longest) > LARGE_VALUE_BYTES) {
            var sample = new Bytes(null);
            Compressor.ZSTD.compress(strings.value(longest).asSlice(0, LARGE_VALUE_BYTES), sample);
            return sample.size() < WORTHWHILE * LARGE_VALUE_BYTES ? new CompressedCodec(Compressor.ZSTD, plain) : plain;
        }
        return (ValueCodec) forStrings(strings, text).codec();
    }

    static boolean isText(LanceField field) {
        return Kind.of(field.toArrow()) == Kind.TEXT;
    }

    /// The codec for the levels of a page, which has `blocks` blocks of them.
    ChunkCodec forLevels(short[] levels, int maxLevel, int blocks) {
        int bits = Unsigned.bitsFor(maxLevel);
        long runs = levels.length / 255L + blocks;
        for (int i = 1; i < levels.length; i++) {
            runs += -(levels[i] ^ levels[i - 1]) >>> 31;
        }
        long perBlock = Math.ceilDiv(levels.length, blocks);
        long packedBytes = blocks * (perBlock / 1024 * 128 * bits + Math.min(perBlock % 1024 * 2, 128L * bits));
        return version == FileVersion.V2_2 && 3 * runs + 12L * blocks < packedBytes
                ? new RunLengthCodec(Short.BYTES)
                : new OutOfLineBitPackingCodec(Short.BYTES, bits);
    }
}
