package io.monodon.lance.schema;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Brings an upload into a table's exact fields.
public final class Conform {
    private Conform() {}

    /// The result owns `upload`. Columns may come in any order, nullable ones may be missing, and a type may differ
    /// where no value is lost. A schema that cannot fit is refused at once, and `upload` is then closed.
    public static BatchStream to(LanceSchema table, BatchStream upload, BufferAllocator allocator) {
        return to(table.toArrow(), upload, allocator);
    }

    public static BatchStream to(Schema schema, BatchStream upload, BufferAllocator allocator) {
        List<Field> fields = schema.getFields();
        List<Conversion> conversions;
        try {
            conversions = Conversion.ofMembers(upload.schema().getFields(), fields, "");
        } catch (RuntimeException e) {
            upload.close();
            throw e;
        }
        return Batches.map(upload, schema, batch -> {
            List<Slots> sent = batch.slots();
            return Batches.build(
                    fields.size(),
                    batch.rowCount(),
                    i -> Vectors.build(fields.get(i), allocator, target -> {
                        conversions.get(i).fill(target, sent, batch.rowCount());
                        checkNulls(
                                fields.get(i),
                                new Slots(target),
                                0,
                                batch.rowCount(),
                                fields.get(i).getName());
                    }));
        });
    }

    /// Refuses a null in a non-nullable field, unless it lies under a null parent.
    public static void checkNulls(Field field, Slots values, int from, int to, String path) {
        if (!field.isNullable() && values.nextNull(from, to) < to) {
            throw ErrorCode.INVALID_INPUT.error("Column '" + path + "' is not nullable, but a value is null");
        }
        for (int i = 0; i < field.getChildren().size(); i++) {
            Field child = field.getChildren().get(i);
            for (int row = from; row < to && forbidsNulls(child); row++) {
                int end = values.nextNull(row, to);
                String childPath = path + "." + child.getName();
                checkNulls(
                        child, values.children().get(i), (int) values.start(row), (int) values.start(end), childPath);
                row = end;
            }
        }
    }

    private static boolean forbidsNulls(Field field) {
        return !field.isNullable() || field.getChildren().stream().anyMatch(Conform::forbidsNulls);
    }
}
