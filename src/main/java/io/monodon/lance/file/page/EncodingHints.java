package io.monodon.lance.file.page;

import io.monodon.lance.encoding.Compressor;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/// What a field's `lance-encoding:` metadata asks of the writer. A hint that cannot be followed is passed over.
public record EncodingHints(Map<String, String> metadata) {
    private static final int CHUNK_BYTES = 4 << 10;

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d*)?");

    private String text(String key) {
        return metadata.getOrDefault("lance-encoding:" + key, "").toLowerCase(Locale.ROOT);
    }

    private OptionalDouble number(String key) {
        String text = text(key);
        return NUMBER.matcher(text).matches() ? OptionalDouble.of(Double.parseDouble(text)) : OptionalDouble.empty();
    }

    /// Whether values are to be stored as they are.
    public boolean plain() {
        return text("compression").equals("none");
    }

    public boolean fsst() {
        return text("compression").equals("fsst");
    }

    public Optional<Compressor> compressor() {
        return compressor("compression");
    }

    public Optional<Compressor> dictionaryCompressor() {
        String key = "dict-values-compression";
        return text(key).isEmpty() ? Optional.of(Compressor.LZ4) : compressor(key);
    }

    private Optional<Compressor> compressor(String key) {
        return text(key).isEmpty()
                ? Optional.empty()
                : Compressor.named(text(key), (int) number(key + "-level").orElse(0));
    }

    public boolean miniBlock() {
        return text("structural-encoding").equals("miniblock");
    }

    public boolean fullZip() {
        return text("structural-encoding").equals("fullzip");
    }

    /// `on`, `off`, or anything else to let the data decide.
    public String byteStreamSplit() {
        return text("bss");
    }

    /// Run lengths are used when there are fewer runs than this share of the values.
    public OptionalDouble runThreshold() {
        return number("rle-threshold");
    }

    /// The most entries that a dictionary for this many values may have.
    public int dictionaryLimit(int valueCount) {
        return (int) Math.min(
                100_000, valueCount / Math.max(1, number("dict-divisor").orElse(2)));
    }

    /// The share of the plain size below which a dictionary is used.
    public double dictionaryRatio() {
        return number("dict-size-ratio").orElse(0.8);
    }

    /// @param kind `inline`, `dedicated` or `pack-file`
    public long blobThreshold(String kind, long usual) {
        return (long) number("blob-" + kind + "-size-threshold").orElse((double) usual);
    }

    public int chunkBytes(FileVersion version) {
        int largest = version == FileVersion.V2_2 ? 64 << 20 : 8 << 10;
        return Math.clamp((long) number("minichunk-size").orElse(CHUNK_BYTES), 64, largest);
    }
}
