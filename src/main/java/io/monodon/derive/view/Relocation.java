package io.monodon.derive.view;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.derive.source.FragmentRows;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TransactionProto.ReplaceData;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.StaleValues;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/// Keeps a view's [Origins] true when its source is compacted. Compaction moves rows to new parts, from which a
/// [Refresh] would derive, write and index them again. This writes only their origins anew.
///
/// It is never needed for a right result, so it leaves to the refresh whatever it cannot follow.
public final class Relocation {
    /// How far it looks for compactions.
    private static final int MOST_VERSIONS = 10_000;

    /// One compaction of the source.
    ///
    /// @param from the fragments that it removed, by their ids as parts
    /// @param to the ids as parts of the fragments in the version that it made
    private record Move(Snapshot before, Snapshot after, Map<Long, TableFragment> from, Map<Long, Long> to) {}

    private final ViewWork work;
    private final List<Move> moves = new ArrayList<>();

    private Relocation(ViewWork work) {
        this.work = work;
    }

    /// @param since the version of the source that the view was last refreshed from
    public static void run(ViewWork work, long since) {
        if (work.source() instanceof LanceVersion(Snapshot source)
                && source.manifest().stableRowIds()
                && source.version() - since <= MOST_VERSIONS) {
            var relocation = new Relocation(work);
            relocation.findMoves(source, since);
            if (!relocation.moves.isEmpty()) {
                relocation.commit();
            }
        }
    }

    private void findMoves(Snapshot source, long since) {
        var versions = new Versions(source.files());
        List<String> inputs = null;
        for (long version = since + 1; version <= source.version(); version++) {
            Manifest after = versions.find(version).orElse(null);
            Transaction made =
                    after == null ? null : versions.transaction(after).orElse(null);
            Manifest before = made != null && made.hasRewrite()
                    ? versions.find(version - 1).orElse(null)
                    : null;
            // A native client's compaction can move values that we hide.
            if (after == null
                    || made == null
                    || before == null
                    || StaleValues.mayLieIn(after)
                    || !before.schema().equals(source.schema())) {
                continue;
            }
            if (inputs == null) {
                inputs = work.plan().inputs();
            }
            moves.add(move(new Snapshot(source.files(), before), new Snapshot(source.files(), after), inputs));
        }
    }

    private static Move move(Snapshot before, Snapshot after, List<String> inputs) {
        var move = new Move(before, after, new HashMap<>(), new HashMap<>());
        for (SourceVersion.Part part : new LanceVersion(before).parts(inputs)) {
            if (after.manifest().findFragment(part.fragmentId()) == null) {
                move.from.put(part.id(), before.fragment(part.fragmentId()));
            }
        }
        new LanceVersion(after).parts(inputs).forEach(part -> move.to.put(part.fragmentId(), part.id()));
        return move;
    }

    private void commit() {
        Set<Long> left =
                moves.stream().flatMap(move -> move.from.keySet().stream()).collect(Collectors.toSet());
        Execution execution = work.execution();
        work.view().change(execution.cancellation(), view -> {
            LanceField origins = view.schema().find(Origins.COLUMN).orElse(null);
            // This commit would hide the edits of others from the refresh.
            if (origins == null || ViewEdits.of(view) != ViewEdits.NONE) {
                return Optional.empty();
            }
            ReplaceData.Builder replace = ReplaceData.newBuilder();
            for (TableFragment fragment : view.fragments()) {
                Snapshot alone = view.only(fragment.stored());
                if (!Collections.disjoint(work.origins().held(alone, execution).keySet(), left)) {
                    replace.addReplacementsBuilder()
                            .setFragmentId(fragment.id())
                            .setFile(write(view, fragment, origins));
                }
            }
            return Change.of(Transaction.newBuilder()
                            .setReplaceData(replace)
                            .putProperties(ViewColumns.REFRESH, "origins"))
                    .filter(_ -> replace.getReplacementsCount() > 0);
        });
    }

    private DataFile write(Snapshot view, TableFragment fragment, LanceField origins) {
        Execution execution = work.execution();
        try (FragmentReader reader = view.open(fragment);
                var writer = new DataFileWriter(
                        view.files(),
                        new LanceSchema(List.of(origins), Map.of()),
                        view.manifest().fileVersion(),
                        execution.allocator())) {
            var stored = new FragmentRows(reader, List.of(origins));
            stored.forEach(RoaringBitmap.bitmapOfRange(0, fragment.physicalRows()), execution, (_, read) -> {
                try (Batch copy = Batches.slice(read, 0, read.rowCount(), execution.allocator())) {
                    List<Origins.Origin> rows = Origins.in(copy.column(0));
                    moves.forEach(move -> follow(move, rows));
                    writer.write(copy);
                }
                return true;
            });
            return writer.finish();
        }
    }

    private static void follow(Move move, List<Origins.Origin> origins) {
        var moved = new ArrayList<Origins.Origin>();
        LongStream.Builder ids = LongStream.builder();
        for (Origins.Origin origin : origins) {
            TableFragment fragment = move.from.get(origin.part());
            // The id of a row that had been deleted may be that of its updated form.
            if (fragment != null && !move.before.deletions(fragment).contains(origin.position())) {
                moved.add(origin);
                ids.add(move.before.rowIds(fragment).get(origin.position()));
            }
        }
        long[] addresses = moved.isEmpty()
                ? new long[0]
                : move.after.addressesOf(ids.build().toArray());
        for (int i = 0; i < addresses.length; i++) {
            Long part = move.to.get(RowAddress.fragmentId(addresses[i]));
            if (part != null) {
                moved.get(i).moveTo(part, RowAddress.offset(addresses[i]));
            }
        }
    }
}
