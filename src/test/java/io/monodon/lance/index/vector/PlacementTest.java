package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void sendsTheRowsOfAFullPartitionToTheNextNearest() {
        var space = new Space(Metric.L2, Element.FLOAT32, 1);
        var model = Model.of(space, new float[][] {{9}, {0}, {4}, {2}}, new FlatQuantizer(space));
        var points = new Points(new float[] {0, 0, 0, 0, 0, 9}, new long[6]);
        assertThat(new Placement(model, 2).place(points)).containsExactly(1, 1, 3, 3, 2, 0);
    }
}
