package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Golden;
import io.monodon.testing.RandomData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// The earlier versions, row ids, tags and branches of upstream's datasets.
@Tag(Golden.TAG)
class GoldenHistoryTest extends TableFixture {
    private static final Pattern EXPECTED = Pattern.compile("expected\\.(v\\d+|rowids|branch-.+)\\.arrow(\\.gz)?");

    static Stream<Arguments> expectations() throws IOException {
        return Golden.names().stream()
                .filter(name -> !name.contains("legacy"))
                .flatMap(name -> Arrays.stream(Golden.dataset(name).toFile().list())
                        .sorted()
                        .map(EXPECTED::matcher)
                        .filter(Matcher::matches)
                        .map(file -> Arguments.of(name, file.group(1))));
    }

    private Dataset golden(String name) {
        return open(new LocalStore(Golden.dataset(name).resolve("table.lance")));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("expectations")
    void readsAsUpstreamDoes(String name, String what) throws IOException {
        Dataset dataset = golden(name);
        Snapshot snapshot = switch (what.charAt(0)) {
            case 'v' -> dataset.at(Long.parseLong(what.substring(1)));
            case 'b' ->
                dataset.branch(what.substring("branch-".length()).replace('_', '/'))
                        .latest();
            default -> dataset.latest();
        };
        var file = new ByteArrayReadableSeekableByteChannel(Golden.expected(name, "expected." + what + ".arrow"));
        try (var reader = new ArrowFileReader(file, memory.allocator())) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            var expected = new ArrayList<List<Object>>();
            while (reader.loadNextBatch()) {
                expected.addAll(RandomData.rows(new Batch(batch.getFieldVectors(), batch.getRowCount())));
            }
            Query query = Query.builder()
                    .columns(batch.getSchema().getFields().stream()
                            .map(Field::getName)
                            .toList())
                    .build();
            assertThat(RandomData.rows(Queries.run(snapshot, query, memory.execution())))
                    .isEqualTo(expected);
        }
    }

    @Test
    void listsTagsAndBranches() {
        assertThat(golden("table_versions_tags").tags().list()).containsOnlyKeys("first", "v1.0-rc");
        assertThat(golden("table_versions_tags").tagged("v1.0-rc").rowCount()).isEqualTo(20);
        assertThat(golden("table_branches").branches().list().get("team/exp").parentVersion())
                .isEqualTo(2);
    }

    @Test
    void refusesTheLegacyFormat() {
        assertThatThrownBy(() -> golden("table_legacy_v0_1").latest()).hasMessageContaining("0.1");
    }
}
