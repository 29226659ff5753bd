package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.RowRanges;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What some expressions need from a table: the columns that they name, and of a struct only the members.
record Reading(
        Snapshot snapshot,
        Execution execution,
        Map<String, LanceField> fields,
        @Nullable RowOffsets rowOffsets) {
    static Reading of(List<? extends Expr> expressions, Snapshot snapshot, Execution execution) {
        Map<String, List<List<String>>> paths = expressions.stream()
                .flatMap(expression -> expression.columns().stream())
                .map(Expr.Column::path)
                .collect(Collectors.groupingBy(List::getFirst));
        var fields = new HashMap<String, LanceField>();
        paths.forEach((name, used) -> find(snapshot.schema(), name)
                .ifPresent(field -> fields.put(name, snapshot.isMasked(field.name()) ? field : prune(field, used, 1))));
        RowOffsets offsets = paths.containsKey(SystemColumns.ROW_OFFSET) ? new RowOffsets(snapshot) : null;
        return new Reading(snapshot, execution, fields, offsets);
    }

    private static Optional<LanceField> find(LanceSchema schema, String name) {
        return schema.find(name)
                .or(() -> name.endsWith(Blobs.WITH_BYTES)
                        ? schema.find(name.substring(0, name.lastIndexOf('.'))).map(Blobs::withBytes)
                        : Optional.empty());
    }

    /// A struct with metadata may be packed or a blob, and is read whole.
    private static LanceField prune(LanceField field, List<List<String>> paths, int depth) {
        if (!field.metadata().isEmpty() || paths.stream().anyMatch(path -> path.size() == depth)) {
            return field;
        }
        Map<String, List<List<String>>> byMember =
                paths.stream().collect(Collectors.groupingBy(path -> path.get(depth)));
        return field.withChildren(field.children().stream()
                .filter(member -> byMember.containsKey(member.name()))
                .map(member -> prune(member, requireNonNull(byMember.get(member.name())), depth + 1))
                .toList());
    }

    /// A system column's values at some rows of a fragment.
    long[] system(String name, TableFragment fragment, RowRanges rows) {
        return switch (name) {
            case SystemColumns.ROW_ID -> snapshot.rowIds(fragment).get(rows);
            case SystemColumns.CREATED_AT -> snapshot.createdAt(fragment).get(rows);
            case SystemColumns.UPDATED_AT -> snapshot.updatedAt(fragment).get(rows);
            case SystemColumns.ROW_OFFSET -> requireNonNull(rowOffsets).of(fragment, offsets(rows));
            case SystemColumns.ROW_ADDRESS ->
                offsets(rows)
                        .mapToLong(offset -> RowAddress.of(fragment.id(), offset))
                        .toArray();
            default -> throw new IllegalArgumentException(name + " is not among the columns being read");
        };
    }

    private static IntStream offsets(RowRanges rows) {
        return IntStream.range(0, rows.size())
                .flatMap(range -> IntStream.range((int) rows.start(range), (int) rows.end(range)));
    }

    boolean isRemote() {
        return snapshot.files().root().isRemote();
    }
}
