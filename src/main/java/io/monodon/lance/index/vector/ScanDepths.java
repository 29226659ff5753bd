package io.monodon.lance.index.vector;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;

/// Counts the probed rows whose codes seem nearer than each true neighbour's. Any more candidates than that find it.
final class ScanDepths implements Calibrator.Depths {
    private static final int[] CANDIDATES = {16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048};

    private static final int FAR_WEIGHT = 8;
    private static final int LEAST_WHOLE_RANKS = 8;

    private final List<Calibrator.Trial> trials;
    private final int wholeRanks;

    /// For each trial, the neighbours that it probes.
    private final List<List<Target>> targets = new ArrayList<>();

    private static final class Target {
        final long rowId;
        final float estimate;
        int rowsAhead;

        Target(long rowId, float estimate) {
            this.rowId = rowId;
            this.estimate = estimate;
        }
    }

    private record Probed(int trial, int rank, Neighbours.Row row) {}

    ScanDepths(Model model, List<Calibrator.Trial> trials, int probes) {
        this.trials = trials;
        wholeRanks = Math.max(LEAST_WHOLE_RANKS, probes / FAR_WEIGHT);

        var byPartition = new HashMap<Integer, List<Probed>>();
        for (int trial = 0; trial < trials.size(); trial++) {
            targets.add(new ArrayList<>());
            for (Neighbours.Row row : trials.get(trial).neighbours()) {
                int rank = trials.get(trial).rankOf(row.partition(), probes);
                if (rank >= 0) {
                    byPartition
                            .computeIfAbsent(row.partition(), _ -> new ArrayList<>())
                            .add(new Probed(trial, rank, row));
                }
            }
        }
        byPartition.forEach((number, rows) -> estimate(partitionOf(model, number, rows), rows));
    }

    private static Partition partitionOf(Model model, int number, List<Probed> rows) {
        var columns = new byte[rows.getFirst().row().columns().size()][];
        Arrays.setAll(columns, column -> {
            var all = new ByteArrayOutputStream();
            rows.forEach(probed -> all.writeBytes(probed.row().columns().get(column)));
            return all.toByteArray();
        });
        columns[1] = model.quantizer().arrange(columns[1]);
        return new Partition(model, number, columns, null);
    }

    private void estimate(Partition partition, List<Probed> rows) {
        var estimate = new float[1];
        for (int row = 0; row < rows.size(); row++) {
            Probed probed = rows.get(row);
            trials.get(probed.trial()).estimator(partition, probed.rank()).estimate(new int[] {row}, 1, estimate);
            if (!Float.isNaN(estimate[0])) {
                targets.get(probed.trial()).add(new Target(probed.row().id(), estimate[0]));
            }
        }
    }

    @Override
    public int[] steps() {
        return CANDIDATES;
    }

    /// Queries unlike the rows need more than the sample shows, and a scan refines more at little cost.
    @Override
    public int margin() {
        return 1;
    }

    @Override
    public void search(int trial, int rank, Partition partition, Partition.Selection all) {
        float farthest = Float.NEGATIVE_INFINITY;
        for (Target target : targets.get(trial)) {
            farthest = Math.max(farthest, target.estimate);
        }
        long[] rowIds = all.addresses();
        // Few rows of the farther partitions come ahead, so there some rows stand for all.
        int weight = rank < wholeRanks ? 1 : FAR_WEIGHT;
        int first = trial % weight;
        var picks = new int[Math.ceilDiv(rowIds.length - first, weight)];
        Arrays.setAll(picks, i -> first + i * weight);
        var estimates = new float[picks.length];
        trials.get(trial).estimator(partition, rank).estimate(picks, picks.length, estimates);
        for (int i = 0; i < picks.length; i++) {
            if (estimates[i] <= farthest
                    && rowIds[picks[i]] != trials.get(trial).rowId()) {
                count(targets.get(trial), estimates[i], rowIds[picks[i]], weight);
            }
        }
    }

    /// Ties go to the lower row id, as in a search.
    private static void count(List<Target> targets, float estimate, long rowId, int weight) {
        for (Target target : targets) {
            boolean ahead = estimate < target.estimate || (estimate == target.estimate && rowId < target.rowId);
            target.rowsAhead += ahead ? weight : 0;
        }
    }

    @Override
    public int hits(int trial, int step) {
        return (int) targets.get(trial).stream()
                .filter(target -> target.rowsAhead < CANDIDATES[step])
                .count();
    }
}
