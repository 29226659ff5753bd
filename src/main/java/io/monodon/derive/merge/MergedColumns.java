package io.monodon.derive.merge;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Fields;
import io.monodon.derive.diff.ColumnChange;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.derive.diff.Widening;
import io.monodon.derive.source.LanceVersion;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;

/// The columns of a Lance merge: main's, and then those that the branch has added.
final class MergedColumns {
    final List<MergeReport.Refusal> refusals = new ArrayList<>();

    /// As the branch has them, but nullable, since main may have rows that the branch lacks.
    final List<Field> added = new ArrayList<>();

    /// By each merged column that the branch has values for, its name there.
    final Map<String, String> onBranch = new HashMap<>();

    /// The columns whose changes are a user's. A computed one follows its inputs.
    private final List<LanceField> compared = new ArrayList<>();

    private final VersionDiff ours;
    private final VersionDiff theirs;

    MergedColumns(Snapshot base, Snapshot main, Snapshot branch) {
        ours = VersionDiff.of(new LanceVersion(base), new LanceVersion(main));
        theirs = VersionDiff.of(new LanceVersion(base), new LanceVersion(branch));
        theirs.columns().changes().forEach(change -> takeFromBranch(change, main));
        ours.columns().changes().stream()
                .filter(change -> change.change() == ColumnChange.Change.REPLACED)
                .forEach(change -> refuse("Main has given the column '" + change.name() + "' another type"));
        for (LanceField field : main.schema().fields()) {
            ours.columns()
                    .sourceOf(field.name())
                    .flatMap(was -> branch.schema().find(was.getName()))
                    .ifPresent(other -> share(field, other, base.field(other.name())));
        }
        checkInputs(main, branch);
    }

    private void takeFromBranch(ColumnChange change, Snapshot main) {
        String name = change.name();
        switch (change.change()) {
            case ADDED -> {
                if (main.schema().find(name).isPresent()) {
                    refuse("Main and the branch have both added a column '" + name + "'");
                }
                added.add(Fields.withNullability(requireNonNull(change.after()), true));
                onBranch.put(name, name);
            }
            case DROPPED ->
                refusals.add(new MergeReport.Refusal(
                        MergeReport.Refusal.Reason.COLUMN_DROPPED,
                        "The branch has dropped the column '" + name + "', and a merge only adds columns"));
            case RENAMED, WIDENED, REPLACED -> {
                if (change.change() != ColumnChange.Change.WIDENED
                        || !Widening.isSame(requireNonNull(change.before()), requireNonNull(change.after()))) {
                    refuse("The branch has renamed or cast the column '" + name + "', and a merge only adds columns");
                }
            }
        }
    }

    private void share(LanceField mine, LanceField other, LanceField was) {
        if (!definitionOf(other).equals(definitionOf(was))) {
            refuse("The branch has changed how the column '" + other.name() + "' is computed");
        } else if (definitionOf(mine).equals(definitionOf(was))) {
            onBranch.put(mine.name(), other.name());
            compared.addAll(definitionOf(was).isEmpty() ? List.of(mine) : List.of());
        }
    }

    /// Empty unless it is computed.
    private static Map<String, String> definitionOf(LanceField field) {
        return isComputed(field.toArrow()) ? field.metadata() : Map.of();
    }

    static boolean isComputed(Field field) {
        return field.getMetadata().containsKey(ComputedColumn.KEY);
    }

    private void checkInputs(Snapshot main, Snapshot branch) {
        for (ComputedColumn column : ComputedColumn.of(branch.schema())) {
            if (theirs.columns().sourceOf(column.name()).isEmpty()
                    && !column.inputs().stream()
                            .allMatch(input -> input.name().equals(onBranch.get(input.name()))
                                    && main.schema()
                                            .find(input.name())
                                            .map(mine -> Widening.isSame(mine.toArrow(), input.toArrow()))
                                            .orElse(true))) {
                refuse("Main has changed a column that the branch's '" + column.name() + "' is computed from");
            }
        }
    }

    /// What stands in the way of the branch's new rows: main's own columns that must have a value.
    List<MergeReport.Refusal> unfilled(Snapshot main) {
        return main.schema().fields().stream()
                .filter(field -> !field.toArrow().isNullable() && !onBranch.containsKey(field.name()))
                .map(field -> new MergeReport.Refusal(
                        MergeReport.Refusal.Reason.COLUMN_CHANGED,
                        "The branch's new rows have no value for main's column '" + field.name()
                                + "'; make it nullable"))
                .toList();
    }

    private void refuse(String message) {
        refusals.add(new MergeReport.Refusal(MergeReport.Refusal.Reason.COLUMN_CHANGED, message));
    }

    RowMerge.Side main() {
        return side(ours, LanceField::name);
    }

    RowMerge.Side branch() {
        return side(theirs, field -> requireNonNull(onBranch.get(field.name())));
    }

    private RowMerge.Side side(VersionDiff diff, Function<LanceField, String> name) {
        return new RowMerge.Side(
                diff,
                compared.stream().map(name).toList(),
                compared.stream()
                        .filter(field -> field.stored().getInPrimaryKey())
                        .map(name)
                        .toList());
    }
}
