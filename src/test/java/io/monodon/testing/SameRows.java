package io.monodon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;

/// Compares many rows, and reports only the first value that differs.
public final class SameRows {
    private SameRows() {}

    public static void check(List<List<Object>> actual, List<List<Object>> expected, Schema schema, String what) {
        assertThat(actual.size()).as("rows of %s", what).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            if (!actual.get(row).equals(expected.get(row))) {
                for (int column = 0; column < expected.get(row).size(); column++) {
                    assertThat(actual.get(row).get(column))
                            .as(
                                    "%s, row %d of %s",
                                    what, row, schema.getFields().get(column))
                            .isEqualTo(expected.get(row).get(column));
                }
            }
        }
    }
}
