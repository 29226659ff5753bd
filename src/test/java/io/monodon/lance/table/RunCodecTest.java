package io.monodon.lance.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.rowids.RunCodec;
import io.monodon.lance.table.rowids.Runs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunCodecTest {
    @Test
    void idsOfEveryShapeComeBackAndAreFound() {
        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            long[] ids = randomIds(random);
            var stored = Fragment.newBuilder()
                    .setPhysicalRows(ids.length)
                    .setRowIds(RunCodec.encodeIds(Runs.ofIds().addEach(ids).build()))
                    .build();
            var fragment = new TableFragment(stored, true);
            assertThat(fragment.rowIds().get(RowRanges.of(0, ids.length)))
                    .as("seed %d", seed)
                    .isEqualTo(ids);

            long[] wanted = random.ints(50, 0, ids.length)
                    .mapToLong(row -> ids[row] + random.nextInt(2))
                    .sorted()
                    .toArray();
            var found = new ArrayList<Long>();
            fragment.find(wanted, (position, offset) -> {
                assertThat(ids[offset]).isEqualTo(wanted[position]);
                found.add(wanted[position]);
            });
            Set<Long> held = Arrays.stream(ids).boxed().collect(Collectors.toSet());
            assertThat(found)
                    .isEqualTo(
                            Arrays.stream(wanted).boxed().filter(held::contains).toList());
        }
    }

    private static long[] randomIds(Random random) {
        int gapOneIn = List.of(1, 3, 1000).get(random.nextInt(3));
        long longestGap = List.of(2L, 500L, 1L << 33).get(random.nextInt(3));
        var ids = new ArrayList<Long>();
        for (long id = random.nextInt(1000), count = 1L + random.nextInt(3000); ids.size() < count; id++) {
            id += random.nextInt(gapOneIn) == 0 ? random.nextLong(longestGap) : 0;
            ids.add(id);
        }
        if (random.nextBoolean()) {
            Collections.shuffle(ids, random);
        }
        return ids.stream().mapToLong(id -> id).toArray();
    }

    @Test
    void halfDeletedIdsTakeAboutABitEach() {
        Runs ids = Runs.ofIds()
                .addEach(LongStream.range(0, 100_000).map(row -> 2 * row).toArray())
                .build();
        assertThat(RunCodec.encodeIds(ids).size()).isLessThan(26_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.manifest",
                "d123.manifest",
                "3.manifest-1f",
                "latest_version_hint.json",
                "18999999999999999999.manifest"
            })
    void onlyFinalManifestsAreVersions(String name) {
        assertThat(ManifestNaming.parse(name)).isEmpty();
    }
}
