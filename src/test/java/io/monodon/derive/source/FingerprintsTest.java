package io.monodon.derive.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class FingerprintsTest {
    @Test
    void rowsHaveOneFingerprintHoweverTheirSetWasMade() {
        var random = new Random(1);
        for (int trial = 0; trial < 50; trial++) {
            var ranges = new RoaringBitmap();
            for (int range = random.nextInt(3000); range >= 0; range--) {
                long start = random.nextInt(200_000);
                ranges.add(start, start + 1 + random.nextInt(1 + trial));
            }
            RoaringBitmap singly = RoaringBitmap.bitmapOf(ranges.toArray());
            RoaringBitmap cut = RoaringBitmap.and(RoaringBitmap.bitmapOfRange(0, 300_000), singly);
            assertThat(List.of(singly, cut)).map(Fingerprints::ofRows).containsOnly(Fingerprints.ofRows(ranges));

            singly.remove(singly.last());
            assertThat(Fingerprints.ofRows(singly)).isNotEqualTo(Fingerprints.ofRows(ranges));
        }
    }
}
