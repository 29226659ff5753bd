package io.monodon.lance.schema;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Gather;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// How one field of a table is filled from the fields of an upload, decided once from the two schemas.
@FunctionalInterface
interface Conversion {
    /// Fills `target` with `count` values from its source among `sent`.
    void fill(FieldVector target, List<Slots> sent, int count);

    /// One conversion for each wanted column or struct member, matched by name.
    static List<Conversion> ofMembers(List<Field> sent, List<Field> wanted, String prefix) {
        Set<String> known = wanted.stream().map(Field::getName).collect(Collectors.toSet());
        var positions = new HashMap<String, Integer>();
        for (Field field : sent) {
            if (!known.contains(field.getName())) {
                throw ErrorCode.INVALID_INPUT.error("The table has no column '" + prefix + field.getName() + "'");
            }
            if (positions.put(field.getName(), positions.size()) != null) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The data has two columns named '" + prefix + field.getName() + "'");
            }
        }
        var conversions = new ArrayList<Conversion>();
        for (Field field : wanted) {
            Integer position = positions.get(field.getName());
            if (position == null && !field.isNullable()) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '" + prefix + field.getName() + "' is not nullable, but the data lacks it");
            }
            conversions.add(
                    position == null ? nulls() : of(position, sent.get(position), field, prefix + field.getName()));
        }
        return conversions;
    }

    private static Conversion nulls() {
        return (target, _, count) -> Gather.into(target, List.of(), new Picks().add(Picks.NULLS, 0, count));
    }

    private static Conversion of(int position, Field from, Field to, String path) {
        if (from.getType() instanceof ArrowType.Null) {
            return nulls();
        }
        BiConsumer<FieldVector, Slots> convert = between(from, to, path);
        return (target, sent, _) -> convert.accept(target, sent.get(position));
    }

    private static BiConsumer<FieldVector, Slots> between(Field from, Field to, String path) {
        if (from.getType() instanceof ArrowType.Struct && to.getType() instanceof ArrowType.Struct) {
            return struct(ofMembers(from.getChildren(), to.getChildren(), path + "."), Slots::children);
        }
        if (Blobs.isStruct(to) && Layout.of(from.getType()) == Layout.BYTES) {
            return struct(ofMembers(List.of(Fields.named(from, "data")), to.getChildren(), path + "."), List::of);
        }
        if (isList(from) && isList(to)) {
            Field item = from.getChildren().getFirst();
            Field wanted = to.getChildren().getFirst();
            if (from.getType() instanceof ArrowType.Map && to.getType() instanceof ArrowType.Map) {
                // Writers disagree on what a map's key and value are called.
                item = Fields.withChildren(
                        item,
                        List.of(
                                Fields.named(
                                        item.getChildren().getFirst(),
                                        wanted.getChildren().getFirst().getName()),
                                Fields.named(
                                        item.getChildren().getLast(),
                                        wanted.getChildren().getLast().getName())));
            }
            if (from.getType() instanceof ArrowType.FixedSizeList sent
                    && to.getType() instanceof ArrowType.FixedSizeList list
                    && sent.getListSize() != list.getListSize()) {
                throw wrongLength(path, list.getListSize(), sent.getListSize());
            }
            Conversion items = of(0, item, wanted, path);
            return (target, source) -> list(target, source, items, path);
        }
        if (Types.isJson(from) || Types.isJson(to)) {
            return Json.between(from, to, path);
        }
        return from.getType().equals(to.getType()) ? Vectors::shareInto : LosslessCast.between(from, to, path);
    }

    private static boolean isList(Field field) {
        Layout layout = Layout.of(field.getType());
        return layout == Layout.LIST || layout == Layout.FIXED_LIST;
    }

    private static BiConsumer<FieldVector, Slots> struct(List<Conversion> members, Function<Slots, List<Slots>> sent) {
        return (target, source) -> {
            try (var filler = new Filler(target, source.count())) {
                filler.share(source.vector().getValidityBuffer());
                for (int i = 0; i < members.size(); i++) {
                    members.get(i).fill(target.getChildrenFromFields().get(i), sent.apply(source), source.count());
                }
                filler.finish();
            }
        };
    }

    private static void list(FieldVector target, Slots source, Conversion conversion, String path) {
        FieldVector child = target.getChildrenFromFields().getFirst();
        Slots items = source.children().getFirst();
        int count = source.count();
        try (var filler = new Filler(target, count)) {
            filler.share(source.vector().getValidityBuffer());
            if (!(target instanceof FixedSizeListVector vectors)) {
                MemorySegment offsets = filler.offsets();
                filler.putInteger(offsets, 0, source.start(0));
                for (int row = 0; row < count; row++) {
                    filler.putEnd(offsets, row, source.start(row + 1));
                }
                conversion.fill(child, List.of(items), items.count());
            } else if (source.layout() == Layout.FIXED_LIST) {
                conversion.fill(child, List.of(items), items.count());
            } else {
                Picks picks = fixedItems(source, vectors.getListSize(), path);
                FieldVector sent = items.vector();
                try (FieldVector even = Vectors.gather(sent.getField(), List.of(sent), picks, target.getAllocator())) {
                    conversion.fill(child, List.of(new Slots(even)), picks.rowCount());
                }
            }
            filler.finish();
        }
    }

    private static Picks fixedItems(Slots lists, int size, String path) {
        var picks = new Picks();
        for (int row = 0; row < lists.count(); row++) {
            long length = lists.start(row + 1) - lists.start(row);
            if (!lists.isNull(row) && length != size) {
                throw wrongLength(path, size, length);
            }
            picks.add(lists.isNull(row) ? Picks.NULLS : 0, (int) lists.start(row), size);
        }
        return picks;
    }

    private static MonodonException wrongLength(String path, int size, long length) {
        return ErrorCode.INVALID_INPUT.error("Column '%s' holds vectors of length %d, but the data has one of length %d"
                .formatted(path, size, length));
    }
}
