package io.monodon.lance.index.vector;

import io.monodon.base.Cancellation;
import io.monodon.base.Workers;
import io.monodon.lance.kernel.Panel;
import java.util.Arrays;
import java.util.Random;

/// Lloyd's algorithm, on points that lie one after another in an array.
final class KMeans {
    private static final int TASK_POINTS = 128;
    /// Training ends once fewer than this share of the points change cluster.
    private static final double SETTLED = 0.02;

    /// A round has at least so many points for each centroid, if there are that many.
    private static final int LEAST_POINTS = 12;

    private KMeans() {}

    /// The points must be in random order, since the first of them are the first centroids. With fewer points than
    /// `k`, some centroids repeat.
    ///
    /// @param parallel whether to use all cores, which a task that is one of many should not
    static float[][] train(
            float[] points, int count, int dimension, int k, int rounds, boolean parallel, Cancellation cancellation) {
        var centroids = new float[k][dimension];
        for (int i = 0; i < k && count > 0; i++) {
            System.arraycopy(points, i % count * dimension, centroids[i], 0, dimension);
        }
        var before = new int[count];
        Arrays.fill(before, -1);
        int moved = count;
        for (int round = 0; round < rounds && count > k && moved > SETTLED * count; round++) {
            cancellation.check();
            Panel panel = Panel.centered(centroids);
            // Early rounds move the centroids far, and a part of the points shows the way as well as all do.
            int share = count >> Math.max(0, (Math.min(rounds, 8) - round) / 3);
            int used = Math.clamp((long) LEAST_POINTS * k, share, count);
            int[] clusters = parallel
                    ? assign(panel, points, used, dimension, cancellation)
                    : panel.nearest(points, 0, dimension, used);
            moved = count - used;
            for (int i = 0; i < used; i++) {
                moved += clusters[i] == before[i] ? 0 : 1;
                before[i] = clusters[i];
            }
            centroids = means(points, dimension, k, clusters, new Random(round));
        }
        return centroids;
    }

    static int[] assign(Panel panel, float[] points, int count, int dimension, Cancellation cancellation) {
        var clusters = new int[count];
        Workers.forEach(Math.ceilDiv(clusters.length, TASK_POINTS), task -> {
            cancellation.check();
            int first = task * TASK_POINTS;
            int[] some =
                    panel.nearest(points, first * dimension, dimension, Math.min(TASK_POINTS, clusters.length - first));
            System.arraycopy(some, 0, clusters, first, some.length);
        });
        return clusters;
    }

    /// An empty cluster starts again at a random point, which most likely splits a large one.
    private static float[][] means(float[] points, int dimension, int k, int[] clusters, Random random) {
        var sums = new float[k][dimension];
        var sizes = new int[k];
        for (int point = 0; point < clusters.length; point++) {
            float[] sum = sums[clusters[point]];
            sizes[clusters[point]]++;
            for (int i = 0; i < dimension; i++) {
                sum[i] += points[point * dimension + i];
            }
        }
        for (int cluster = 0; cluster < k; cluster++) {
            if (sizes[cluster] == 0) {
                System.arraycopy(points, random.nextInt(clusters.length) * dimension, sums[cluster], 0, dimension);
            }
            for (int i = 0; i < dimension; i++) {
                sums[cluster][i] /= Math.max(1, sizes[cluster]);
            }
        }
        return sums;
    }
}
