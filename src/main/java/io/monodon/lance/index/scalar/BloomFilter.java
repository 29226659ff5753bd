package io.monodon.lance.index.scalar;

import io.monodon.base.ErrorCode;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/// A split-block Bloom filter, as Parquet defines it. A hash's upper half picks a block of eight words, and its lower
/// half one bit in each.
record BloomFilter(int[] words) {
    private static final int BLOCK_WORDS = 8;
    private static final int[] SALTS = {
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
    };
    private static final XXHash64 HASH = XXHashFactory.safeInstance().hash64();

    /// An empty filter that, once it holds so many values, claims another with about this probability.
    static BloomFilter sized(int values, double probability) {
        // The usual formula is a little short, since blocks fill unevenly.
        double bits = 1.5 * BLOCK_WORDS * values / -Math.log1p(-Math.pow(probability, 1.0 / BLOCK_WORDS));
        return new BloomFilter(new int[BLOCK_WORDS * Math.max(1, (int) Math.ceil(bits / BLOCK_WORDS / Integer.SIZE))]);
    }

    static BloomFilter decode(MemorySegment stored) {
        if (stored.byteSize() == 0 || stored.byteSize() % (BLOCK_WORDS * Integer.BYTES) != 0) {
            throw ErrorCode.DAMAGED_FILE.error("A Bloom filter of " + stored.byteSize() + " bytes is not whole blocks");
        }
        return new BloomFilter(stored.toArray(ValueLayout.JAVA_INT_UNALIGNED));
    }

    byte[] encode() {
        return MemorySegment.ofArray(words).toArray(ValueLayout.JAVA_BYTE);
    }

    static long hash(byte[] bytes, int from, int to) {
        return HASH.hash(bytes, from, to - from, 0);
    }

    void add(long hash) {
        int block = blockOf(hash);
        for (int i = 0; i < BLOCK_WORDS; i++) {
            words[block + i] |= bit(hash, i);
        }
    }

    boolean mayHold(long hash) {
        int block = blockOf(hash);
        for (int i = 0; i < BLOCK_WORDS; i++) {
            if ((words[block + i] & bit(hash, i)) == 0) {
                return false;
            }
        }
        return true;
    }

    private int blockOf(long hash) {
        return BLOCK_WORDS * (int) (((hash >>> Integer.SIZE) * (words.length / BLOCK_WORDS)) >>> Integer.SIZE);
    }

    private static int bit(long hash, int word) {
        return 1 << (((int) hash * SALTS[word]) >>> 27);
    }
}
