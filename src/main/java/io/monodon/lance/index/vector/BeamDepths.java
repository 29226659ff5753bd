package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.TopK;
import java.util.Arrays;
import java.util.List;

/// Walks each graph with beams of several widths.
final class BeamDepths implements Calibrator.Depths {
    private static final int[] BEAMS = {24, 48, 96, 192, 384, 768};

    private final List<Calibrator.Trial> trials;
    private final TopK[][] found;

    BeamDepths(List<Calibrator.Trial> trials) {
        this.trials = trials;
        found = new TopK[trials.size()][];
        Arrays.setAll(found, _ -> Arrays.stream(BEAMS).mapToObj(TopK::new).toArray(TopK[]::new));
    }

    @Override
    public int[] steps() {
        return BEAMS;
    }

    @Override
    public int margin() {
        return 0;
    }

    @Override
    public void search(int trial, int rank, Partition partition, Partition.Selection all) {
        CodedRows.Estimator estimator = trials.get(trial).estimator(partition, rank);
        long own = trials.get(trial).rowId();
        CodedRows.Estimator others = (picks, count, out) -> {
            estimator.estimate(picks, count, out);
            for (int i = 0; i < count; i++) {
                out[i] = partition.rowIds()[picks[i]] == own ? Float.NaN : out[i];
            }
        };
        for (int step = 0; step < BEAMS.length; step++) {
            partition.search(others, all, BEAMS[step], found[trial][step]);
        }
    }

    @Override
    public int hits(int trial, int step) {
        long[] rowIds = found[trial][step].sortedAddresses();
        return (int) trials.get(trial).neighbours().stream()
                .filter(row -> Arrays.binarySearch(rowIds, row.id()) >= 0)
                .count();
    }
}
