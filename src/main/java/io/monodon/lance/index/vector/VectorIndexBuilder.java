package io.monodon.lance.index.vector;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.proto.VectorProto.VectorDetails;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/// Builds every kind of vector index.

public final class VectorIndexBuilder implements IndexBuilder {
    private static final String DETAILS_URL = "/lance.index.pb." + VectorIndex.DETAILS;
    private static final String PARTITIONS_HINT = "monodon." + Settings.PARTITIONS;
    private static final int PREWARMED_AT_ONCE = 8;

    @Override
    public Set<IndexKind> kinds() {
        return Arrays.stream(IndexKind.values()).filter(IndexKind::isVector).collect(Collectors.toSet());
    }

    @Override
    public void check(IndexRequest request, IndexedColumn column) {
        Settings.of(request, column);
    }

    @Override
    public Built build(SegmentBuild build) {
        Settings settings = Settings.of(build.request(), build.column());
        new SegmentWriter(build, settings).write();
        Any details = Any.newBuilder()
                .setTypeUrl(DETAILS_URL)
                .setValue(details(settings).toByteString())
                .build();
        return new Built(details, settings.kind() == IndexKind.IVF_RQ ? 2 : 1);
    }

    @Override
    public void prewarm(Segment segment, Execution execution) {
        VectorIndex.of(segment)
                .ifPresent(index -> IntStream.range(0, index.partitions())
                        .filter(number -> index.codeRows().getRowCounts(number) > 0
                                && segment.findCached(number, Partition.class) == null)
                        .boxed()
                        .gather(Gatherers.windowFixed(PREWARMED_AT_ONCE))
                        .forEach(numbers -> {
                            execution.cancellation().check();
                            var _ = index.load(segment, numbers, execution.allocator());
                        }));
    }

    private static VectorDetails details(Settings settings) {
        VectorDetails.Builder details = VectorDetails.newBuilder()
                .setDistance(
                        VectorDetails.Distance.valueOf(settings.space().metric().name()))
                .setPartitionRows(settings.partitionRows().orElse(0));
        settings.partitions().ifPresent(count -> details.putHints(PARTITIONS_HINT, Integer.toString(count)));
        if (Settings.hasGraph(settings.kind())) {
            details.getGraphBuilder()
                    .setLinks(settings.links())
                    .setBuildWidth(settings.buildWidth())
                    .setLevels(GraphBuilder.LEVELS);
        }
        switch (Settings.Coding.of(settings.kind())) {
            case FLAT -> details.setFlat(VectorDetails.NoCoding.getDefaultInstance());
            case SQ -> details.getScalarBuilder().setBits(settings.bits());
            case PQ -> details.getProductBuilder().setBits(settings.bits()).setParts(settings.parts());
            case RQ -> details.getRabitBuilder().setBits(settings.bits());
        }
        return details.build();
    }

    /// The files give the kind and the metric, since early writers left the details empty.
    @Override
    public Optional<IndexRequest> recover(Segment segment) {
        return VectorIndex.of(segment).map(index -> {
            VectorDetails details = detailsOf(segment);
            var parameters = new HashMap<String, String>();
            Map.of(
                            Settings.PARTITION_ROWS, Math.clamp(details.getPartitionRows(), 0, Integer.MAX_VALUE),
                            Settings.LINKS, details.getGraph().getLinks(),
                            Settings.BUILD_WIDTH, details.getGraph().getBuildWidth(),
                            Settings.PARTS, details.getProduct().getParts(),
                            Settings.BITS,
                                    Math.max(
                                            details.getProduct().getBits(),
                                            details.getRabit().getBits()))
                    .forEach((name, value) -> parameters.compute(name, (_, _) -> value > 0 ? value.toString() : null));
            parameters.compute(
                    Settings.PARTITIONS, (_, _) -> details.getHintsMap().get(PARTITIONS_HINT));
            parameters.put(IndexRequest.METRIC, index.model().space().metric().label());
            return new IndexRequest(segment.name(), segment.column().name(), index.kind(), parameters);
        });
    }

    /// The metric that a vector index was built for, whether or not its files can be searched here.
    public static Optional<Metric> metricOf(Segment segment) {
        return VectorIndex.of(segment)
                .map(index -> index.model().space().metric())
                .or(() -> Optional.of(segment)
                        .filter(other -> other.detailsType().equals(VectorIndex.DETAILS))
                        .map(other -> detailsOf(other).getDistance())
                        .filter(distance -> distance != VectorDetails.Distance.UNRECOGNIZED)
                        .map(distance -> Metric.valueOf(distance.name())));
    }

    public static VectorDetails detailsOf(Segment segment) {
        try {
            return VectorDetails.parseFrom(segment.stored().getDetails().getValue());
        } catch (InvalidProtocolBufferException e) {
            throw ErrorCode.DAMAGED_FILE.error("The details of index '" + segment.name() + "' are damaged", e);
        }
    }
}
