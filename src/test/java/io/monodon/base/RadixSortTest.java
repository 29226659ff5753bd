package io.monodon.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RadixSortTest {
    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 0xFF, 0x7_0000_0FFFL, Long.MIN_VALUE, Long.MIN_VALUE | 3})
    void agreesWithAStableSort(long usedBits) {
        long[] keys = new Random(3).longs(5_000).map(key -> key & usedBits).toArray();
        long[] alone = keys.clone();
        long[] tracked = keys.clone();
        RadixSort.sort(alone);
        assertThat(RadixSort.sortWithPositions(tracked))
                .isEqualTo(IntStream.range(0, keys.length)
                        .boxed()
                        .sorted(Comparator.comparingLong(i -> keys[i]))
                        .mapToInt(i -> i)
                        .toArray());
        assertThat(alone)
                .isEqualTo(tracked)
                .isEqualTo(Arrays.stream(keys).sorted().toArray());
    }
}
