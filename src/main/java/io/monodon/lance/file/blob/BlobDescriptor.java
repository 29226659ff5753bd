package io.monodon.lance.file.blob;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Where the bytes of a blob lie.
///
/// @param size for an external blob, 0 means all of the object
/// @param id names the side file; for an external blob, it names the base path that `uri` is relative to, or is 0
public record BlobDescriptor(Kind kind, long position, long size, int id, String uri) {
    /// Version 2.0 has no other way to mark a null.
    public static final BlobDescriptor OLD_NULL = inline(1, 0);

    /// Begins the `uri` under which a read hands an external blob to a rewrite. Users cannot know it, so only
    /// references that a table already holds skip the check of new ones.
    private static final String CARRIED = "carried-" + UUID.randomUUID() + ":";

    /// In the order of their stored numbers.
    public enum Kind {
        /// In the data file.
        INLINE,
        /// In a side file with others.
        PACKED,
        /// All of a side file.
        DEDICATED,
        EXTERNAL,
        /// In an object of the table, at `uri` below the table's folder or the base path of the data file.
        MANAGED,
        /// The same, below the base path that `id` names.
        MANAGED_IN_BASE;

        private static final List<Kind> ALL = List.of(values());

        public static Kind of(long stored) {
            if (stored >= ALL.size()) {
                throw ErrorCode.UNSUPPORTED.error(
                        "A blob is stored in a way that Monodon does not know (kind " + stored + ")");
            }
            return ALL.get((int) stored);
        }

        public boolean isManaged() {
            return this == MANAGED || this == MANAGED_IN_BASE;
        }
    }

    static BlobDescriptor inline(long position, long size) {
        return new BlobDescriptor(Kind.INLINE, position, size, 0, "");
    }

    /// An empty builder for what the pages of a blob field hold.
    public static StructValues builder(LanceField field, @Nullable BufferAllocator allocator) {
        return ArrowValues.builder(Blobs.descriptorOf(field), allocator).as(StructValues.class);
    }

    public static List<Optional<BlobDescriptor>> all(StructValues stored) {
        return IntStream.range(0, stored.count())
                .mapToObj(row -> Optional.of(row)
                        .filter(stored.validity()::get)
                        .map(valid -> at(stored, valid))
                        .filter(blob -> stored.children().size() > 2 || !blob.equals(OLD_NULL)))
                .toList();
    }

    /// A descriptor that is not null, of either version.
    public static BlobDescriptor at(StructValues descriptors, int index) {
        List<Values> parts = descriptors.children();
        if (parts.size() == 2) {
            return inline(number(parts.get(0), index), number(parts.get(1), index));
        }
        return new BlobDescriptor(
                Kind.of(number(parts.get(0), index)),
                number(parts.get(1), index),
                number(parts.get(2), index),
                (int) number(parts.get(3), index),
                text(parts.get(4), index));
    }

    public void appendTo(StructValues descriptors) {
        List<Values> parts = descriptors.children();
        long[] numbers =
                parts.size() == 2 ? new long[] {position, size} : new long[] {kind.ordinal(), position, size, id};
        for (int i = 0; i < numbers.length; i++) {
            parts.get(i).as(FixedValues.class).append(numbers[i]);
        }
        if (parts.size() > 2) {
            appendText(parts.getLast(), uri);
        }
        parts.forEach(Values::fillValidity);
    }

    /// The path of the side file, from the folder of the data file with this name.
    public static String sidePath(String dataFile, int id) {
        String digits = Integer.toBinaryString(Integer.reverse(id));
        return sideFolder(dataFile) + "/" + "0".repeat(Integer.SIZE - digits.length()) + digits + ".blob";
    }

    static String sideFolder(String dataFile) {
        return dataFile.replaceFirst("\\.[^./]*$", "");
    }

    String carried() {
        return CARRIED + position + ":" + size + ":" + id + ":" + uri;
    }

    static Optional<BlobDescriptor> fromCarried(String text) {
        return Optional.of(text)
                .filter(uri -> uri.startsWith(CARRIED))
                .map(uri -> uri.substring(CARRIED.length()).split(":", 4))
                .map(parts -> new BlobDescriptor(
                        Kind.EXTERNAL,
                        Long.parseLong(parts[0]),
                        Long.parseLong(parts[1]),
                        Integer.parseInt(parts[2]),
                        parts[3]));
    }

    static long number(Values numbers, int index) {
        return numbers.as(FixedValues.class).get(index);
    }

    static String text(Values strings, int index) {
        return new String(strings.as(VariableValues.class).value(index).toArray(JAVA_BYTE), UTF_8);
    }

    public static void appendText(Values strings, String text) {
        strings.as(VariableValues.class).appendValue(MemorySegment.ofArray(text.getBytes(UTF_8)));
    }
}
