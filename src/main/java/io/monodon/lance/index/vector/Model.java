package io.monodon.lance.index.vector;

import io.monodon.base.Cancellation;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Scorer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/// What an index learns from its sample: the centroids of its partitions, and how to encode a point.
///
/// @param packed the centroids as one run of floats
/// @param hidesNeighbours whether centroids say too little of where the nearest rows lie. That is so under dot with
///     uneven lengths, where a long row can be nearest whichever way its centroid points
record Model(Space space, float[][] centroids, Quantizer quantizer, CodedRows packed, boolean hidesNeighbours) {
    /// A few centroids are cheap to train, and come out badly from a few points each.
    private static final int LEAST_SAMPLE = 4096;

    /// Lengths are uneven if the longest centroid is this many times as long as one at the lower quartile.
    private static final double UNEVEN = 3;

    static Model of(Space space, float[][] centroids, Quantizer quantizer) {
        var items = new float[centroids.length * space.dimension()];
        for (int i = 0; i < centroids.length; i++) {
            System.arraycopy(centroids[i], 0, items, i * space.dimension(), space.dimension());
        }
        CodedRows packed = CodedRows.vectors(CodeColumn.toBytes(items), Float.BYTES * space.dimension());
        double[] lengths = Arrays.stream(centroids)
                .mapToDouble(centroid -> Math.sqrt(IntStream.range(0, centroid.length)
                        .mapToDouble(i -> (double) centroid[i] * centroid[i])
                        .sum()))
                .sorted()
                .toArray();
        boolean uneven =
                space.metric() == Metric.DOT && lengths[lengths.length - 1] > UNEVEN * lengths[lengths.length / 4];
        return new Model(space, centroids, quantizer, packed, uneven);
    }

    /// Trains on the first `count` points of the sample.
    static Model train(Settings settings, int partitions, float[] sample, int count, Cancellation cancellation) {
        Space space = settings.space();
        int some =
                (int) Math.min(count, Math.max(LEAST_SAMPLE, (long) partitions * Math.max(2, settings.sampleRate())));
        float[][] centroids = space.rounded(
                KMeans.train(sample, some, space.dimension(), partitions, settings.rounds(), true, cancellation));
        Quantizer quantizer = switch (Settings.Coding.of(settings.kind())) {
            case FLAT -> new FlatQuantizer(space);
            case SQ -> ScalarQuantizer.train(space, sample);
            case PQ ->
                ProductQuantizer.train(
                        space,
                        settings.bits(),
                        settings.parts(),
                        sample,
                        count,
                        centroids,
                        settings.rounds(),
                        cancellation);
            case RQ -> RabitQuantizer.create(space, settings.bits(), new Random(space.length()));
        };
        return of(space, centroids, quantizer);
    }

    /// A [Graph#key] for each partition, nearest centroid first.
    long[] rank(float[] point) {
        float[] distances = packed.products(Scorer.of(space.inner(), Element.FLOAT32, point), centroids.length);
        var keys = new long[distances.length];
        Arrays.setAll(keys, partition -> Graph.key(distances[partition], partition));
        Arrays.sort(keys);
        return keys;
    }

    /// The centroids and a codebook, each in two layouts.
    long byteSize() {
        return 2 * packed.byteSize() + 3L * 256 * Float.BYTES * space.length();
    }
}
