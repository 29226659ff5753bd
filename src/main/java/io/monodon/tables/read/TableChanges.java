package io.monodon.tables.read;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.derive.diff.ChangeStream;
import io.monodon.derive.diff.ChangeType;
import io.monodon.derive.diff.ColumnChange;
import io.monodon.derive.diff.RowChanges;
import io.monodon.derive.diff.Selection;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.derive.source.Fingerprints;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// What has changed between two versions of a table, as a caller may read it. It holds nothing that needs closing.
public final class TableChanges {
    /// Some rows of a feed, after which [#rest] says where the others begin.
    public record Rows(BatchStream stream, Supplier<Optional<Position>> rest) {}

    /// A place within one feed.
    public record Position(long fingerprint, long candidate) {}

    public record Summary(RowChanges.Counts counts, BatchStream samples) {}

    private final NamedVersions.Opened from;
    private final NamedVersions.Opened to;
    private final TableSnapshot after;
    private final @Nullable RuledVersion storedBefore;
    private final RuledVersion storedAfter;
    private final VersionDiff diff;
    private final List<Field> fields;
    private final Selection selection;

    /// @param columns a row has changed only if it differs in one of these; null for all
    /// @param filter is applied to each version by itself, so an update that moves a row into it gives an insert,
    ///     and one that moves a row out gives a delete. Nothing is given or counted of a row that it leaves out
    TableChanges(
            NamedVersions.Opened from,
            NamedVersions.Opened to,
            @Nullable List<String> columns,
            @Nullable String filter) {
        this.from = from;
        this.to = to;
        after = requireNonNull(to.snapshot());
        storedBefore = from.snapshot() == null ? null : RuledVersion.of(from.snapshot());
        storedAfter = RuledVersion.of(after);
        diff = VersionDiff.of(storedBefore == null ? null : storedBefore.rows(), storedAfter.rows());
        if (storedBefore != null) {
            storedBefore.checkSameRules(storedAfter, diff.columns());
        }
        fields = columns == null
                ? after.schema().getFields().stream().filter(this::isClear).toList()
                : columns.stream().map(this::field).toList();
        List<String> names = namesOf(fields);
        if (names.contains(ChangeType.COLUMN.getName()) || Set.copyOf(names).size() < names.size()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'columns' must name no column twice, and leave out any that is called _change_type");
        }
        selection = new Selection(names, filter == null ? null : bind(filter), storedAfter.rules());
    }

    /// A masked value can differ where the stored one does not, and the other way round, so the diff leaves it out.
    private boolean isClear(Field column) {
        return storedAfter.isClear(column.getName())
                && (storedBefore == null
                        || diff.columns().sourceOf(column.getName()).stream()
                                .allMatch(was -> storedBefore.isClear(was.getName())));
    }

    private Field field(String name) {
        if (after.schema().getFields().stream()
                .anyMatch(field -> field.getName().equals(name) && !isClear(field))) {
            throw ErrorCode.FORBIDDEN.error("The column '" + name + "' is masked, so its changes are not given");
        }
        return Stream.concat(after.schema().getFields().stream(), rowId().stream())
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("The changes have no column '" + name + "'"));
    }

    private static List<String> namesOf(List<Field> fields) {
        return fields.stream().map(Field::getName).toList();
    }

    private Expr bind(String filter) {
        List<Field> known = (storedAfter.rules() == null ? storedAfter.rows().schema() : after.schema()).getFields();
        Expr test = Sql.filter(
                filter,
                new Schema(Stream.concat(known.stream(), rowId().stream())
                        .map(field -> Fields.withNullability(field, true))
                        .toList()));
        if (storedAfter.rules() != null) {
            Expr.columnNames(test).forEach(this::field);
        }
        for (ColumnChange column : diff.columns().changes()) {
            if (column.change() == ColumnChange.Change.REPLACED
                    && Expr.columnNames(test).anyMatch(column.name()::equals)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The filter reads the column '" + column.name() + "', whose type differs between the versions");
            }
        }
        return test;
    }

    /// The version that was opened, by its number.
    public VersionName from() {
        return from.name();
    }

    /// Tells `from` from a version with its number on a Lance branch that was made again.
    public Instant fromCommitted() {
        return from.committed();
    }

    public VersionName to() {
        return to.name();
    }

    /// The column by which a row is the same in both versions, if they have one.
    public Optional<Field> rowId() {
        return diff.rowId();
    }

    /// The selected columns, and then `_change_type`.
    public Schema schema() {
        return ChangeStream.schemaOf(fields);
    }

    public List<ColumnChange> columnChanges() {
        return diff.columns().changes().stream()
                .filter(column -> Stream.of(column.before(), column.after())
                        .noneMatch(field -> field != null && LanceSnapshot.isOrigins(field)))
                .filter(column -> column.before() == null
                        || storedBefore == null
                        || storedBefore.shows(column.before().getName()))
                .filter(column -> column.after() == null
                        || storedAfter.shows(column.after().getName()))
                .toList();
    }

    /// All the rows, with `_change_type` after these columns.
    ///
    /// @param shown selected ones, and perhaps the row id
    public BatchStream scan(List<String> shown, Execution execution) {
        return Json.asText(diff.rows(selection, execution).read(shown, 0, Long.MAX_VALUE), execution.allocator());
    }

    /// @param start null for the first page
    /// @param limit the most rows, but at least 2
    public Rows page(@Nullable Position start, long limit, Execution execution) {
        RowChanges changes = diff.rows(selection, execution);
        long fingerprint = Fingerprints.of(
                changes.fingerprint(),
                from.committed(),
                to.committed(),
                selection.columns(),
                selection.filter() == null ? "" : Sql.describe(selection.filter()));
        if (start != null && (start.fingerprint != fingerprint || start.candidate < 0)) {
            throw ErrorCode.INVALID_STATE.error("'after' is of other columns or another filter, or versions have"
                    + " expired since it was given. Start again from the first page");
        }
        ChangeStream rows = changes.read(selection.columns(), start == null ? 0 : start.candidate, limit);
        return new Rows(
                Json.asText(rows, execution.allocator()),
                () -> rows.rest().stream()
                        .mapToObj(candidate -> new Position(fingerprint, candidate))
                        .findFirst());
    }

    public RowChanges.Counts count(Execution execution) {
        return diff.rows(selection, execution).count();
    }

    /// Counts the changes, and gives the first few of each kind without their blobs.
    public Summary summarize(int samples, Execution execution) {
        RowChanges changes = diff.rows(selection, execution);
        RowChanges.Counts counts = changes.count();
        List<String> shown =
                namesOf(fields.stream().filter(field -> !holdsBlobs(field)).toList());
        int each = counts.equals(new RowChanges.Counts(0, 0, 0)) ? 0 : samples;
        return new Summary(counts, Json.asText(changes.sample(shown, each), execution.allocator()));
    }

    private static boolean holdsBlobs(Field field) {
        return Blobs.isMarked(field.getMetadata())
                || field.getChildren().stream().anyMatch(TableChanges::holdsBlobs);
    }
}
