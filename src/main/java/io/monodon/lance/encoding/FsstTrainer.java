package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.monodon.lance.encoding.FsstMatcher.Symbol;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/// Chooses FSST symbols for some strings. Each round encodes a sample with the symbols so far, and keeps those symbols
/// and pairs of them that covered the most bytes.
final class FsstTrainer {
    private static final int SAMPLE_BYTES = 32 << 10;
    private static final int PIECE_BYTES = 256;
    private static final int ROUNDS = 6;
    /// Tokens below 256 are bytes that have no symbol, and the rest are codes.
    private static final int TOKENS = 512;

    private final byte[] sample = new byte[SAMPLE_BYTES + PIECE_BYTES + FsstMatcher.PADDING];
    private final int[] ends = new int[SAMPLE_BYTES + 1];
    private int pieces;

    private FsstTrainer(VariableValues strings) {
        // Seeded, so that the same rows give the same file.
        var random = new SplittableRandom(strings.count());
        int size = 0;
        for (int tries = 0; tries < SAMPLE_BYTES && size < SAMPLE_BYTES; tries++) {
            int index = random.nextInt(strings.count());
            long length = strings.length(index);
            int taken = (int) Math.min(length, PIECE_BYTES);
            long start = strings.start(index) + random.nextLong(length - taken + 1);
            MemorySegment.copy(strings.data().segment(), JAVA_BYTE, start, sample, size, taken);
            size += taken;
            ends[++pieces] = size;
        }
    }

    static FsstMatcher train(VariableValues strings) {
        var trainer = new FsstTrainer(strings);
        var matcher = new FsstMatcher(List.of());
        for (int round = 1; round <= ROUNDS; round++) {
            matcher = trainer.improve(matcher, round);
        }
        return matcher;
    }

    private FsstMatcher improve(FsstMatcher matcher, int round) {
        int[] counts = new int[TOKENS];
        char[] pairCounts = new char[round == ROUNDS ? 0 : TOKENS * TOKENS];
        // Early rounds need only part of the sample.
        int usedPieces = Math.ceilDiv(pieces * round, ROUNDS);
        for (int piece = 0; piece < usedPieces; piece++) {
            int previous = -1;
            for (int next = ends[piece], end = ends[piece + 1]; next < end; ) {
                int match = matcher.match(Unsigned.getLong(sample, next), end - next);
                int firstByte = sample[next] & 0xFF;
                int token = match >>> 8 == 1 ? firstByte : 256 + (match & 0xFF);
                counts[token]++;
                if (previous >= 0 && pairCounts.length > 0) {
                    pairCounts[previous * TOKENS + token]++;
                    if (token != firstByte) {
                        pairCounts[previous * TOKENS + firstByte]++;
                    }
                }
                previous = token;
                next += match >>> 8;
            }
        }
        return new FsstMatcher(rank(matcher.table(), counts, pairCounts, round));
    }

    private static List<Symbol> rank(FsstTable table, int[] counts, char[] pairCounts, int fewestUses) {
        var gains = new LinkedHashMap<Symbol, Integer>();
        for (int token = 0; token < TOKENS; token++) {
            if (counts[token] == 0) {
                continue;
            }
            Symbol symbol = symbolOf(table, token);
            // A byte without a symbol costs two, so single bytes are favoured.
            gains.merge(symbol, counts[token] * (symbol.length() == 1 ? 8 : symbol.length()), Integer::sum);
            for (int other = 0; other < TOKENS && symbol.length() < 8 && pairCounts.length > 0; other++) {
                int uses = pairCounts[token * TOKENS + other];
                if (uses >= fewestUses) {
                    Symbol second = symbolOf(table, other);
                    int length = Math.min(8, symbol.length() + second.length());
                    var joined = new Symbol(symbol.bytes() | second.bytes() << (8 * symbol.length()), length);
                    gains.merge(joined, uses * length, Integer::sum);
                }
            }
        }
        return gains.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Symbol symbolOf(FsstTable table, int token) {
        return token < 256 ? new Symbol(token, 1) : new Symbol(table.symbol(token - 256), table.length(token - 256));
    }
}
