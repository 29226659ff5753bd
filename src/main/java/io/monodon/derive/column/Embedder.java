package io.monodon.derive.column;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.models.EmbeddingModel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Embeds a column of texts. A null or blank text has no vector.
public final class Embedder {
    /// The rows of one step, so that a slow model still lets work be saved.
    public static final int STEP_ROWS = 256;

    private Embedder() {}

    /// @param known a vector that a row's text has been given before, or null
    public static FieldVector embed(
            EmbeddingModel model,
            FieldVector column,
            Field field,
            IntFunction<float @Nullable []> known,
            RowFailures.Sink failures,
            Execution execution) {
        if (!(field.getType() instanceof ArrowType.FixedSizeList list) || list.getListSize() != model.dimension()) {
            throw ErrorCode.INVALID_STATE.error("Column '%s' is a %s, but its model now has %d dimensions"
                    .formatted(field.getName(), Fields.describe(field), model.dimension()));
        }
        var texts = new Slots(column);
        var vectors = new float[texts.count()][];
        var rowsByText = new LinkedHashMap<String, List<Integer>>();
        for (int row = 0; row < vectors.length; row++) {
            String text = texts.isNull(row) ? "" : texts.text(row);
            float[] vector = known.apply(row);
            if (vector != null) {
                vectors[row] = vector;
            } else if (text.length() > EmbeddingModel.LONGEST_TEXT) {
                failures.add(
                        row,
                        "The text passes the limit of " + EmbeddingModel.LONGEST_TEXT
                                + " characters; cut it with chunk()");
            } else if (!text.isBlank()) {
                rowsByText.computeIfAbsent(text, _ -> new ArrayList<>()).add(row);
            }
        }
        Iterator<EmbeddingModel.Answer> answers = model.embed(
                        List.copyOf(rowsByText.keySet()), execution.cancellation())
                .iterator();
        for (List<Integer> rows : rowsByText.values()) {
            switch (answers.next()) {
                case EmbeddingModel.Embedded(float[] vector) -> rows.forEach(row -> vectors[row] = vector);
                case EmbeddingModel.Refused(String reason) -> rows.forEach(row -> failures.add(row, reason));
            }
        }
        return column(field, vectors, execution);
    }

    /// A column of fixed-size lists, which is null where `vectors` is.
    public static FieldVector column(Field field, float[][] vectors, Execution execution) {
        int dimension = ((ArrowType.FixedSizeList) field.getType()).getListSize();
        return Vectors.build(field, execution.allocator(), target -> fill(target, vectors, dimension));
    }

    private static void fill(FieldVector target, float[][] vectors, int dimension) {
        try (var lists = new Filler(target, vectors.length);
                var items = new Filler(
                        target.getChildrenFromFields().getFirst(), Math.multiplyExact(vectors.length, dimension))) {
            MemorySegment validity = lists.bitmap();
            items.bitmap();
            MemorySegment values = items.values().fill((byte) 0);
            for (int row = 0; row < vectors.length; row++) {
                if (vectors[row] == null) {
                    Bits.clear(validity, row);
                } else {
                    values.asSlice((long) row * dimension * Float.BYTES).copyFrom(MemorySegment.ofArray(vectors[row]));
                }
            }
            items.finish();
            lists.finish();
        }
    }
}
