package io.monodon.lance.table.commit;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The ids of our transactions. Most have no file whose name could say where to look for them, so the id says it: it
/// is a UUID of the free form, 8, whose first 48 bits are the version that the transaction read.
public final class TransactionIds {
    private static final Pattern OURS = Pattern.compile("([0-9a-f]{8})-([0-9a-f]{4})-8[0-9a-f-]{21}");

    private TransactionIds() {}

    static String create(long readVersion) {
        UUID random = UUID.randomUUID();
        long high = readVersion << 16 | 0x8000 | (random.getMostSignificantBits() & 0xfff);
        return new UUID(high, random.getLeastSignificantBits()).toString();
    }

    /// Empty for the id of another writer.
    public static Optional<Long> readVersionOf(String id) {
        Matcher parts = OURS.matcher(id);
        return parts.matches() ? Optional.of(Long.parseLong(parts.group(1) + parts.group(2), 16)) : Optional.empty();
    }
}
