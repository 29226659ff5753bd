package io.monodon.derive.diff;

import io.monodon.base.Execution;
import io.monodon.derive.source.Fingerprints;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestFile;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Two versions of a Lance table. Rows are matched by their stable ids, or without those by address and then by value.
final class LanceDiff implements VersionDiff {
    /// Reading the history is worth it for so many versions, and for one more for each so many rows that it clears.
    private static final int FEW_VERSIONS = 100;

    private static final int ROWS_FOR_A_VERSION = 1000;

    private final Snapshot from;
    private final Snapshot to;
    private final LanceHistory history;
    private final ColumnMatch columns;
    private final boolean stable;

    LanceDiff(Snapshot from, Snapshot to) {
        this.from = from;
        this.to = to;
        history = new LanceHistory(from, to);
        stable = from.manifest().stableRowIds() && to.manifest().stableRowIds();
        columns = new ColumnMatch(from.schema().toArrow(), to.schema().toArrow(), this::isRenamed);
    }

    static LanceDiff fromNothing(Snapshot to) {
        Manifest whole = to.manifest();
        var file = new ManifestFile(whole.stored().toBuilder().clearFragments().build(), List.of(), null);
        return new LanceDiff(new Snapshot(to.files(), new Manifest(file, whole.naming(), 0, whole)), to);
    }

    /// A dropped column's id can be used again. Taking that for a rename would mislead, though the rows are right.
    private boolean isRenamed(String before, String after) {
        int id = from.field(before).id();
        return id == to.field(after).id()
                && has(history.base().manifest(), id)
                && (history.length() > FEW_VERSIONS
                        || history.all((made, change) -> has(made, id) && !change.hasOverwrite(), true));
    }

    private static boolean has(Manifest manifest, int fieldId) {
        return manifest.stored().getFieldsList().stream().anyMatch(field -> field.getId() == fieldId);
    }

    @Override
    public ColumnMatch columns() {
        return columns;
    }

    @Override
    public Optional<Field> rowId() {
        return stable ? Optional.of(LanceRows.ROW_ID) : Optional.empty();
    }

    @Override
    public boolean tellsUpdates() {
        return stable;
    }

    @Override
    public Matching match(Selection selection, @Nullable LongPredicate followed, Execution execution) {
        List<String> read = selection.read();
        List<LanceField> fields =
                read.stream().flatMap(name -> to.schema().find(name).stream()).toList();
        Unshared unshared = unshared(fields, execution);
        Places gone = Places.of(unshared.leaving(), SourceVersion.Part::fragmentId);
        Places added = Places.of(unshared.arriving(), SourceVersion.Part::fragmentId);
        List<Match> matches = gone.isEmpty() || added.isEmpty() ? List.of() : matchIds(gone, added, read, fields);
        var after = new LanceRows(to);
        var before = new ProjectedRows(new LanceRows(from), after, columns, rowId().orElse(null));
        var matching = new Matching(before, after, gone, matches, added, 0);
        return stable ? matching : new ValueMatcher(selection, List.of(), followed, execution).match(matching);
    }

    private Unshared unshared(List<LanceField> fields, Execution execution) {
        List<LanceField> kept =
                fields.stream().filter(field -> sourceOf(field).isPresent()).toList();
        var before = new LanceVersion(from);
        var after = new LanceVersion(to);
        return Unshared.of(
                new Unshared.Parts(
                        before,
                        before.parts(kept.stream()
                                .map(field -> sourceOf(field).orElseThrow().name())
                                .toList())),
                new Unshared.Parts(
                        after, after.parts(kept.stream().map(LanceField::name).toList())),
                part -> isAlike(after.fragment(part), fields),
                execution);
    }

    private Optional<LanceField> sourceOf(LanceField field) {
        return columns.sourceOf(field.name()).map(was -> from.field(was.getName()));
    }

    /// A part's id says nothing of a new column, nor of rows that are null in all the columns that it is for.
    private boolean isAlike(TableFragment fragment, List<LanceField> fields) {
        TableFragment was = from.manifest().findFragment(fragment.id());
        return was != null
                && firstFile(was).equals(firstFile(fragment))
                && fields.stream().noneMatch(field -> sourceOf(field).isEmpty() && mayDiffer(fragment, field));
    }

    private static Optional<String> firstFile(TableFragment fragment) {
        return fragment.stored().getFilesList().stream().findFirst().map(file -> file.getPath());
    }

    /// Whether a fragment that both versions have may hold other values in a column.
    private boolean mayDiffer(TableFragment fragment, LanceField field) {
        return sourceOf(field)
                .map(was -> !Widening.isSame(was.toArrow(), field.toArrow())
                        || Fingerprints.ofColumns(from.fragment(fragment.id()), List.of(was))
                                != Fingerprints.ofColumns(fragment, List.of(field)))
                .orElseGet(() -> fragment.stores(field));
    }

    private static List<Integer> idsOf(LanceField field) {
        return field.flatten().map(LanceField::id).toList();
    }

    /// Takes the rows that it matches out of `gone` and `added`.
    private List<Match> matchIds(Places gone, Places added, List<String> read, List<LanceField> fields) {
        long limit = history.isForked() ? history.base().manifest().firstUnusedRowId() : Long.MAX_VALUE;
        long parted = history.base().version();
        List<IdRuns.Overlap> overlaps =
                IdRuns.overlaps(IdRuns.of(from, gone, limit, parted), IdRuns.of(to, added, limit, parted));
        Predicate<IdRuns.Overlap> inPlace =
                overlap -> overlap.before().address() == overlap.after().address();
        Predicate<IdRuns.Overlap> old =
                overlap -> overlap.before().old() && overlap.after().old();
        long moved = overlaps.stream()
                .filter(old.and(inPlace.negate()))
                .mapToLong(IdRuns.Overlap::length)
                .sum();
        boolean trusted = stable
                && moved > 0
                && history.length() <= FEW_VERSIONS + moved / ROWS_FOR_A_VERSION
                && areChangesMarked(fields);
        var rewritten = new HashMap<Long, List<String>>();
        var matches = new ArrayList<Match>();
        for (IdRuns.Overlap overlap : overlaps) {
            long after = overlap.after().address();
            List<String> suspects = inPlace.test(overlap)
                    ? rewritten.computeIfAbsent(
                            RowAddress.fragmentId(after),
                            id -> fields.stream()
                                    .filter(field -> mayDiffer(to.fragment(id), field))
                                    .map(LanceField::name)
                                    .toList())
                    : trusted && old.test(overlap) ? List.of() : read;
            matches.add(new Match(overlap.before().address(), after, overlap.length(), suspects));
            gone.remove(overlap.before().address(), overlap.length());
            added.remove(after, overlap.length());
        }
        return matches;
    }

    /// Whether a row's version tells of each change to these columns. Dropping one and adding it again leaves no mark.
    private boolean areChangesMarked(List<LanceField> fields) {
        Manifest base = history.base().manifest();
        var lasting = new ArrayList<Integer>();
        for (LanceField field : fields) {
            LanceField was = sourceOf(field).orElse(null);
            if (was == null
                    ? has(base, field.id())
                    : !idsOf(was).equals(idsOf(field)) || !Widening.isSame(was.toArrow(), field.toArrow())) {
                return false;
            }
            lasting.addAll(was == null ? List.of() : idsOf(field));
        }
        Predicate<Manifest> hasAll = made -> lasting.stream().allMatch(id -> has(made, id));
        return hasAll.test(base)
                && history.all((made, change) -> hasAll.test(made) && LanceHistory.marksItsRows(made, change), false);
    }
}
