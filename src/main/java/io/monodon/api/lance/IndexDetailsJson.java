package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.text.TextIndexBuilder;
import io.monodon.lance.index.vector.VectorIndexBuilder;
import io.monodon.lance.proto.VectorProto.VectorDetails;
import io.monodon.model.Body;
import java.util.Optional;

/// An index's settings, in the JSON that embedded LanceDB shows. The SDK's `tokenize` builds its tokenizer from them.
final class IndexDetailsJson {
    /// The field of a RaBitQ coding that is set when its rotation is a matrix.
    private static final int MATRIX_ROTATION = 2;

    private IndexDetailsJson() {}

    /// Empty for a kind that is not known here.
    static Optional<String> encode(IndexStatistics index) {
        return Optional.ofNullable(index.request()).map(request -> {
            if (request.kind() == IndexKind.FTS) {
                return TextIndexBuilder.tokenizerOf(index.main());
            }
            // Early writers left a vector index's details empty.
            boolean known = request.kind().isVector()
                    && !index.main().stored().getDetails().getValue().isEmpty();
            return known ? encode(VectorIndexBuilder.detailsOf(index.main())).toString() : "{}";
        });
    }

    private static ObjectNode encode(VectorDetails details) {
        ObjectNode json = Body.reply().put("metric_type", details.getDistance().name());
        if (details.getPartitionRows() > 0) {
            json.put("target_partition_size", details.getPartitionRows());
        }
        if (details.hasGraph()) {
            json.putObject("hnsw")
                    .put("max_connections", details.getGraph().getLinks())
                    .put("construction_ef", details.getGraph().getBuildWidth())
                    .put("max_level", details.getGraph().getLevels());
        }
        if (details.hasProduct()) {
            coding(json, "pq", details.getProduct().getBits())
                    .put("num_sub_vectors", details.getProduct().getParts());
        } else if (details.hasScalar()) {
            coding(json, "sq", details.getScalar().getBits());
        } else if (details.hasRabit()) {
            boolean matrix = details.getRabit().getUnknownFields().hasField(MATRIX_ROTATION);
            coding(json, "rq", details.getRabit().getBits()).put("rotation_type", matrix ? "matrix" : "fast");
        }
        return details.getHintsCount() == 0 ? json : json.putPOJO("runtime_hints", details.getHintsMap());
    }

    private static ObjectNode coding(ObjectNode json, String type, int bits) {
        return json.putObject("compression").put("type", type).put("num_bits", bits);
    }
}
