package io.monodon.sql.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Types;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.models.EmbeddingModel;
import io.monodon.sql.pool.ServerFunction;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// `embed`. A null or blank text has no vector.
final class Embedding implements ServerFunction {
    private final EmbeddingModel model;

    /// The vectors of the last call, since a query often names its search text twice.
    private volatile Map<String, float[]> last = Map.of();

    Embedding(EmbeddingModel model) {
        this.model = model;
    }

    @Override
    public Field result() {
        return new Field(
                "",
                FieldType.nullable(new ArrowType.FixedSizeList(model.dimension())),
                List.of(Fields.named(Types.FLOAT, "item")));
    }

    @Override
    public FieldVector apply(List<byte @Nullable []> arguments, Execution execution) {
        List<String> texts = arguments.stream()
                .map(bytes -> bytes == null ? "" : new String(bytes, UTF_8))
                .toList();
        Map<String, float[]> known = last;
        List<String> wanted =
                texts.stream().filter(text -> !text.isBlank()).distinct().toList();
        Map<String, float[]> vectors =
                known.keySet().containsAll(wanted) ? known : embed(wanted, execution.cancellation());
        last = vectors;
        return Vectors.build(result(), execution.allocator(), target -> {
            try (var rows = new Filler(target, texts.size());
                    var items =
                            new Filler(target.getChildrenFromFields().getFirst(), texts.size() * model.dimension())) {
                MemorySegment valid = rows.bitmap();
                items.bitmap();
                MemorySegment values = items.values().fill((byte) 0);
                for (int row = 0; row < texts.size(); row++) {
                    float[] vector = vectors.get(texts.get(row));
                    if (vector == null) {
                        Bits.clear(valid, row);
                    } else {
                        values.asSlice((long) row * vector.length * Float.BYTES)
                                .copyFrom(MemorySegment.ofArray(vector));
                    }
                }
                items.finish();
                rows.finish();
            }
        });
    }

    private Map<String, float[]> embed(List<String> texts, Cancellation cancellation) {
        if (texts.stream().anyMatch(text -> text.length() > EmbeddingModel.LONGEST_TEXT)) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A text to embed passes " + EmbeddingModel.LONGEST_TEXT + " characters; use chunk");
        }
        var vectors = new HashMap<String, float[]>();
        Iterator<String> text = texts.iterator();
        for (EmbeddingModel.Answer answer : model.embed(texts, cancellation)) {
            switch (answer) {
                case EmbeddingModel.Embedded(float[] vector) -> vectors.put(text.next(), vector);
                case EmbeddingModel.Refused(String reason) -> throw ErrorCode.INVALID_INPUT.error(reason);
            }
        }
        return vectors;
    }
}
