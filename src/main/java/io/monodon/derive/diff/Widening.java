package io.monodon.derive.diff;

import io.monodon.arrow.Filler;
import io.monodon.arrow.Gather;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Types;
import io.monodon.lance.schema.LosslessCast;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// The changes of type that no value can fail: more bits or digits, and a struct's added or dropped members.
public final class Widening {
    private Widening() {}

    /// Whether two fields differ at most in their own names, in nullability and in metadata.
    public static boolean isSame(Field from, Field to) {
        List<Field> members = from.getChildren();
        return from.getType().equals(to.getType())
                && Types.isJson(from) == Types.isJson(to)
                && members.size() == to.getChildren().size()
                && IntStream.range(0, members.size())
                        .allMatch(i -> isSame(members.get(i), to.getChildren().get(i))
                                && (!isStruct(from)
                                        || members.get(i)
                                                .getName()
                                                .equals(to.getChildren().get(i).getName())));
    }

    static boolean fits(Field from, Field to) {
        if (Types.isJson(from) != Types.isJson(to)) {
            return false;
        }
        if (isStruct(from) && isStruct(to)) {
            return to.getChildren().stream()
                    .allMatch(member -> member(from, member.getName())
                            .map(was -> fits(was, member))
                            .orElse(true));
        }
        if (!from.getChildren().isEmpty()) {
            return from.getType().equals(to.getType())
                    && fits(from.getChildren().getFirst(), to.getChildren().getFirst());
        }
        return switch (from.getType()) {
            case ArrowType.Int narrow
            when to.getType() instanceof ArrowType.Int wide && !narrow.equals(wide) ->
                narrow.getBitWidth() < wide.getBitWidth() && (wide.getIsSigned() || !narrow.getIsSigned());
            case ArrowType.FloatingPoint narrow
            when to.getType() instanceof ArrowType.FloatingPoint wide -> Layout.width(narrow) <= Layout.width(wide);
            case ArrowType.Decimal narrow
            when to.getType() instanceof ArrowType.Decimal wide ->
                narrow.getScale() == wide.getScale() && narrow.getPrecision() <= wide.getPrecision();
            case ArrowType.Utf8 _ when to.getType() instanceof ArrowType.LargeUtf8 -> true;
            case ArrowType.Binary _ when to.getType() instanceof ArrowType.LargeBinary -> true;
            default -> from.getType().equals(to.getType());
        };
    }

    /// The values under a field that they [#fits].
    public static FieldVector convert(FieldVector values, Field to, BufferAllocator allocator) {
        return Vectors.build(to, allocator, target -> fill(target, new Slots(values)));
    }

    private static void fill(FieldVector target, Slots source) {
        Field from = source.vector().getField();
        Field to = target.getField();
        if (isSame(from, to)) {
            Vectors.shareInto(target, source);
        } else if (from.getChildren().isEmpty()) {
            LosslessCast.between(from, to, to.getName()).accept(target, source);
        } else {
            try (var filler = new Filler(target, source.count())) {
                filler.share(source.vector().getValidityBuffer());
                if (source.hasOffsets()) {
                    filler.share(source.vector().getOffsetBuffer());
                }
                filler.finish();
            }
            for (FieldVector child : target.getChildrenFromFields()) {
                int index = isStruct(from)
                        ? member(from, child.getName())
                                .map(from.getChildren()::indexOf)
                                .orElse(-1)
                        : 0;
                if (index < 0) {
                    Gather.into(child, List.of(), new Picks().add(Picks.NULLS, 0, source.count()));
                } else {
                    fill(child, source.children().get(index));
                }
            }
        }
    }

    private static boolean isStruct(Field field) {
        return field.getType() instanceof ArrowType.Struct;
    }

    private static Optional<Field> member(Field struct, String name) {
        return struct.getChildren().stream()
                .filter(member -> member.getName().equals(name))
                .findFirst();
    }
}
