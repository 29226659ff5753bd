package io.monodon.arrow.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// One value inside Lance's binary JSON, read in place. Damaged bytes throw [IllegalArgumentException].
///
/// All words are big-endian. A container is a word with its kind and count, a word for each entry with its type and
/// length, and then the entries' bytes. An object lists its sorted keys before its values. A lone scalar is wrapped
/// in a container of its own kind. A number is a tag byte and as few bytes as it needs.
public final class Jsonb {
    static final int MAX_DEPTH = 256;
    static final int SCALAR_HEADER = 0x2000_0000;
    static final int OBJECT_HEADER = 0x4000_0000;
    static final int ARRAY_HEADER = 0x8000_0000;
    static final int TYPE_SHIFT = 28;
    static final int LENGTH_MASK = (1 << TYPE_SHIFT) - 1;
    static final byte ZERO = 0x00;
    static final byte SIGNED = 0x40;
    static final byte UNSIGNED = 0x50;
    static final byte DOUBLE = 0x60;

    private static final int KIND_MASK = 0xE000_0000;

    /// In the order of their codes. Both kinds of container have the code of the first.
    public enum Type {
        NULL,
        STRING,
        NUMBER,
        FALSE,
        TRUE,
        ARRAY,
        OBJECT
    }

    private static final List<Type> TYPES = List.of(Type.values());

    private final Type type;
    private final ByteBuffer bytes;

    private Jsonb(Type type, ByteBuffer bytes) {
        this.type = type;
        this.bytes = bytes;
    }

    public static Jsonb of(byte[] document) {
        Jsonb root = container(ByteBuffer.wrap(document));
        return (root.bytes.getInt(0) & KIND_MASK) == SCALAR_HEADER
                ? root.entries(1).getFirst()
                : root;
    }

    private static Jsonb container(ByteBuffer bytes) {
        require(bytes.limit() >= Integer.BYTES);
        return new Jsonb((bytes.getInt(0) & KIND_MASK) == OBJECT_HEADER ? Type.OBJECT : Type.ARRAY, bytes);
    }

    private static void require(boolean sound) {
        if (!sound) {
            throw new IllegalArgumentException("damaged binary JSON");
        }
    }

    public Type type() {
        return type;
    }

    private int count() {
        return bytes.getInt(0) & ~KIND_MASK;
    }

    private List<Jsonb> entries(int count) {
        require(count < bytes.limit() / Integer.BYTES);
        var entries = new ArrayList<Jsonb>(count);
        int at = Integer.BYTES * (count + 1);
        for (int i = 1; i <= count; i++) {
            int entry = bytes.getInt(Integer.BYTES * i);
            int length = entry & LENGTH_MASK;
            int code = entry >>> TYPE_SHIFT;
            require(length <= bytes.limit() - at && code <= Type.ARRAY.ordinal());
            ByteBuffer content = bytes.slice(at, length);
            entries.add(code == Type.ARRAY.ordinal() ? container(content) : new Jsonb(TYPES.get(code), content));
            at += length;
        }
        return entries;
    }

    /// The items of an array or the values of an object. A scalar has none.
    public List<Jsonb> values() {
        return switch (type) {
            case ARRAY -> entries(count());
            case OBJECT -> entries(2 * count()).subList(count(), 2 * count());
            default -> List.of();
        };
    }

    public @Nullable Jsonb member(String name) {
        if (type == Type.OBJECT) {
            ByteBuffer key = ByteBuffer.wrap(name.getBytes(UTF_8));
            List<Jsonb> entries = entries(2 * count());
            for (int i = 0; i < count(); i++) {
                if (entries.get(i).bytes.equals(key)) {
                    return entries.get(count() + i);
                }
            }
        }
        return null;
    }

    public String string() {
        return new String(bytes.array(), bytes.arrayOffset(), bytes.limit(), UTF_8);
    }

    /// A [BigInteger] or a [Double].
    public Number number() {
        require(bytes.limit() > 0 && bytes.limit() <= 1 + Long.BYTES);
        int length = bytes.limit() - 1;
        return switch (bytes.get(0)) {
            case ZERO -> BigInteger.ZERO;
            case 0x10 -> Double.NaN;
            case 0x20 -> Double.POSITIVE_INFINITY;
            case 0x30 -> Double.NEGATIVE_INFINITY;
            case SIGNED -> new BigInteger(bytes.array(), bytes.arrayOffset() + 1, length);
            case UNSIGNED -> new BigInteger(1, bytes.array(), bytes.arrayOffset() + 1, length);
            default -> {
                require(bytes.get(0) == DOUBLE && length == Double.BYTES);
                yield bytes.getDouble(1);
            }
        };
    }

    /// This value as a document of its own.
    public byte[] toDocument() {
        boolean scalar = type != Type.ARRAY && type != Type.OBJECT;
        ByteBuffer document = ByteBuffer.allocate(bytes.limit() + (scalar ? 2 * Integer.BYTES : 0));
        if (scalar) {
            document.putInt(SCALAR_HEADER).putInt(type.ordinal() << TYPE_SHIFT | bytes.limit());
        }
        return document.put(bytes.duplicate()).array();
    }

    /// Compact JSON text.
    @Override
    public String toString() {
        var text = new StringBuilder();
        append(text, 0);
        return text.toString();
    }

    private void append(StringBuilder text, int depth) {
        require(depth <= MAX_DEPTH);
        switch (type) {
            case NULL, FALSE, TRUE -> text.append(type.name().toLowerCase(Locale.ROOT));
            case STRING -> {
                JsonStringEncoder.getInstance().quoteAsString(string(), text.append('"'));
                text.append('"');
            }
            case NUMBER -> text.append(number() instanceof Double real ? format(real) : number());
            case ARRAY, OBJECT -> {
                boolean object = type == Type.OBJECT;
                List<Jsonb> entries = entries(object ? 2 * count() : count());
                text.append(object ? '{' : '[');
                for (int i = 0; i < count(); i++) {
                    entries.get(i).append(text.append(i == 0 ? "" : ","), depth + 1);
                    if (object) {
                        entries.get(count() + i).append(text.append(':'), depth + 1);
                    }
                }
                text.append(object ? '}' : ']');
            }
        }
    }

    private static String format(double real) {
        String text = Double.isFinite(real) ? FloatText.of(real) : "null";
        return text.contains("e-") ? text : text.replace("e", "e+");
    }
}
