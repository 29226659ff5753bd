package io.monodon.derive.diff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Which column of the version before each column of the version after was. Names are matched first, and then the field
/// ids of the columns that are left.
public final class ColumnMatch {
    private final Map<String, Field> sources = new HashMap<>();
    private final List<ColumnChange> changes = new ArrayList<>();

    /// @param renamed whether a column that only the first version names is one that only the second does
    ColumnMatch(Schema before, Schema after, BiPredicate<String, String> renamed) {
        var left = new LinkedHashMap<String, Field>();
        before.getFields().forEach(field -> left.put(field.getName(), field));
        var named = new HashMap<String, Field>();
        after.getFields().forEach(field -> named.computeIfAbsent(field.getName(), left::remove));
        for (Field field : after.getFields()) {
            Field was = named.get(field.getName());
            if (was == null) {
                was = left.values().stream()
                        .filter(other -> Widening.fits(other, field) && renamed.test(other.getName(), field.getName()))
                        .findFirst()
                        .orElse(null);
                left.values().remove(was);
            }
            note(was, field);
        }
        left.values().forEach(field -> changes.add(new ColumnChange(ColumnChange.Change.DROPPED, field, null)));
    }

    private void note(@Nullable Field was, Field field) {
        if (was == null || !Widening.fits(was, field)) {
            changes.add(new ColumnChange(
                    was == null ? ColumnChange.Change.ADDED : ColumnChange.Change.REPLACED, was, field));
            return;
        }
        sources.put(field.getName(), was);
        if (!was.getName().equals(field.getName())) {
            changes.add(new ColumnChange(ColumnChange.Change.RENAMED, was, field));
        }
        if (!Widening.isSame(was, field) || was.isNullable() != field.isNullable()) {
            changes.add(new ColumnChange(ColumnChange.Change.WIDENED, was, field));
        }
    }

    /// The earlier column whose values a column takes. Without one it was null in every row.
    public Optional<Field> sourceOf(String column) {
        return Optional.ofNullable(sources.get(column));
    }

    public List<ColumnChange> changes() {
        return changes;
    }
}
