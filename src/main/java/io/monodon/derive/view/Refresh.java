package io.monodon.derive.view;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.column.Report;
import io.monodon.derive.column.RowFailures;
import io.monodon.derive.source.Fingerprints;
import io.monodon.derive.source.PartDiff;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.dataset.edit.Replacements;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.models.EmbeddingModel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Brings a view in step with one version of its source. It compares the source's parts with the
/// [Origins] of the view's rows, so it needs no earlier version of the source, and is right after a crash, a rollback
/// or a restore of either table.
public final class Refresh {
    /// A view's first refresh may embed for hours, and has no earlier state to keep whole, so it commits as it goes.
    public static final Duration FIRST_PATIENCE = Duration.ofMinutes(1);

    public enum Mode {
        REBUILD,
        INCREMENTAL,
        NO_OP
    }

    public record Result(
            Mode mode, long rowsWritten, long rowsDeleted, long rowsFailed, long sourceVersion, long version) {}

    private final ViewWork work;
    private final SourceVersion source;

    private final @Nullable String staged;
    private final List<KnownVectors> elsewhere;
    private final Dataset view;
    private final Origins origins;
    private final Progress progress;
    private final Execution execution;
    private final RowFailures failures = new RowFailures();

    /// By each part's id, the positions whose rows stay in the view, and those of the uncommitted fragments.
    private final Map<Long, RoaringBitmap> kept = new HashMap<>();

    private final Map<Long, RoaringBitmap> derived = new HashMap<>();
    private final List<SourceVersion.Part> complete = new ArrayList<>();
    private final List<Fragment> fragments = new ArrayList<>();
    private long staying;
    private long written;

    /// @param staged the [Staging] table of `table` to fill, or null for that itself
    /// @param elsewhere vectors that other tables have
    Refresh(ViewWork work, @Nullable String staged, List<KnownVectors> elsewhere) {
        this.work = work;
        this.staged = staged;
        this.elsewhere = elsewhere;
        source = work.source();
        view = Staging.open(work.view(), staged);
        origins = work.origins();
        progress = work.progress();
        execution = work.execution();
    }

    /// @param settled from an earlier refresh's report
    /// @param asFull whether to derive every row again. Texts that have vectors keep them even so
    /// @param patience how often to commit the new rows so far, or null for one commit
    Report<Result> run(Set<Long> settled, boolean asFull, @Nullable Duration patience) {
        Snapshot read = view.latest(Long.MAX_VALUE);
        ViewPlan plan = work.plan();
        ViewEdits edits = ViewEdits.of(read);
        // Origins do not show that only a part of a source row's list is left.
        boolean full = asFull || edits == ViewEdits.VALUES || (edits == ViewEdits.DELETES && plan.list() != null);
        List<Split> splits = compare(
                source.parts(plan.inputs()),
                full ? Map.of() : origins.held(read, execution),
                full ? Set.of() : settled);
        var own = new ArrayList<KnownVectors>();
        var known = new ArrayList<List<KnownVectors>>();
        plan.embeddingsIn(read).forEach((field, name) -> {
            EmbeddingModel model = work.models().named(name);
            own.add(new KnownVectors(staged, read.version(), field.name(), model.identity()));
            known.add(Stream.concat(Stream.of(own.getLast()), elsewhere.stream().filter(place -> place.suits(model)))
                    .toList());
        });
        long[] leaving = leaving(read, splits.isEmpty() || edits == ViewEdits.VALUES ? List.of() : own);
        if (!full && leaving.length > 0 && plan.list() != null && read.rowCount() >= plan.limit()) {
            // The limit may have cut a source row's list short, and now there is room for the rest.
            kept.clear();
            complete.clear();
            return run(settled, true, patience);
        }
        staying = read.rowCount() - leaving.length;
        Mode mode = staying == 0 ? Mode.REBUILD : Mode.INCREMENTAL;
        Snapshot made = read;
        try {
            // Only tasks that run in turn can tell when a limit is reached.
            int width = plan.limit() == Long.MAX_VALUE ? work.runner().size() : 1;
            Snapshot base = derive(splits, width, read, known, plan.limit() - staying, patience);
            if (written > 0 || leaving.length > 0) {
                // A compaction or an index may have come between.
                made = commit(
                        base,
                        now -> now.version() == read.version() ? leaving : leaving(now, List.of()),
                        Map.of(ViewColumns.SOURCE_VERSION, Long.toString(source.version())));
            } else if (!full) {
                mode = Mode.NO_OP;
            }
        } finally {
            FragmentWriter.discard(view.files(), fragments);
        }
        return new Report<>(
                new Result(mode, written, leaving.length, failures.count(), source.version(), made.version()),
                settled(),
                failures.first());
    }

    /// Commits the fragments so far.
    ///
    /// @param base the version that was read, or else this refresh's last. If another refresh has followed it, that
    ///     may have had a newer source, so it stands
    private Snapshot commit(Snapshot base, Function<Snapshot, long[]> leaving, Map<String, String> properties) {
        progress.beforeCommit();
        List<Fragment> added = List.copyOf(fragments);
        fragments.clear();
        Function<Snapshot, long[]> checked = now -> {
            long[] addresses = leaving.apply(now);
            if (now.rowCount() - addresses.length != staying
                    || !NewRows.fit(base.schema(), now.schema())
                    || !ViewColumns.defined(base.schema())
                            .getLast()
                            .equals(now.schema().find(Origins.COLUMN).orElse(null))
                    || (now.version() != base.version()
                            && !origins.held(now, execution).equals(origins.held(base, execution)))) {
                throw ErrorCode.CONFLICT.error(
                        "The view was changed during its refresh, perhaps by another; refresh it again");
            }
            return addresses;
        };
        Snapshot made = Rollback.committing(
                () -> Replacements.run(view, added, checked, properties, execution)
                        .snapshot(),
                () -> FragmentWriter.discard(view.files(), added));
        staying = made.rowCount();
        Origins.addAll(derived, kept);
        derived.clear();
        return made;
    }

    /// A fingerprint for each part whose rows are all in the view now.
    private Set<Long> settled() {
        return complete.stream().map(part -> seal(part, rowsOf(kept, part))).collect(Collectors.toSet());
    }

    private static long seal(SourceVersion.Part part, RoaringBitmap positions) {
        return Fingerprints.of(part.id(), part.deletions(), Fingerprints.ofRows(positions));
    }

    private static RoaringBitmap rowsOf(Map<Long, RoaringBitmap> byPart, SourceVersion.Part part) {
        return byPart.getOrDefault(part.id(), new RoaringBitmap());
    }

    /// Notes the rows that stay, and returns the source's rows that the view lacks, or that its filter left out.
    private List<Split> compare(List<SourceVersion.Part> parts, Map<Long, RoaringBitmap> held, Set<Long> settled) {
        var earlier = new PartDiff.Earlier(
                held.keySet(),
                part -> held.getOrDefault(part, new RoaringBitmap()),
                part -> settled.contains(seal(part, rowsOf(held, part))));
        PartDiff diff = PartDiff.of(earlier, source, parts, execution);
        Set<Long> lacking =
                diff.arriving().stream().map(split -> split.part().id()).collect(Collectors.toSet());
        for (SourceVersion.Part part : parts) {
            kept.put(part.id(), RoaringBitmap.andNot(rowsOf(held, part), rowsOf(diff.leaving(), part)));
            if (!lacking.contains(part.id())) {
                complete.add(part);
            }
        }
        return diff.arriving();
    }

    /// The addresses of the rows that do not stay. Their vectors are added to `known`.
    private long[] leaving(Snapshot read, List<KnownVectors> known) {
        LongStream.Builder addresses = LongStream.builder();
        origins.forEachOther(read, kept, execution, origin -> {
            addresses.add(origin.address());
            for (int i = 0; i < known.size(); i++) {
                known.get(i).add(origin.text(i), origin.address());
            }
        });
        return addresses.build().toArray();
    }

    /// Returns the last version that it has committed, or else `read`.
    private Snapshot derive(
            List<Split> splits,
            int width,
            Snapshot read,
            List<List<KnownVectors>> known,
            long room,
            @Nullable Duration patience) {
        double total = Split.count(splits);
        var done = new AtomicLong();
        Snapshot base = read;
        var waiting = new ArrayDeque<>(Split.grouped(splits, width));
        while (!waiting.isEmpty() && written < room) {
            var tasks = new ArrayList<ViewTask>();
            while (tasks.size() < width && !waiting.isEmpty()) {
                tasks.add(new ViewTask(
                        work.query(), staged, read.version(), waiting.removeFirst(), known, room - written, patience));
            }
            boolean cutShort = false;
            for (ViewTask.Result result :
                    work.runner().run(tasks, rows -> progress.report(done.addAndGet(rows) / total))) {
                take(result);
                if (!result.rest().isEmpty()) {
                    waiting.addFirst(result.rest());
                    cutShort = true;
                }
            }
            if (cutShort && !fragments.isEmpty() && written < room) {
                base = commit(base, now -> leaving(now, List.of()), Map.of(ViewColumns.REFRESH, "partial"));
                progress.report(done.get() / total);
            }
        }
        if (written < room) {
            splits.forEach(split -> complete.add(split.part()));
        }
        return base;
    }

    private void take(ViewTask.Result result) {
        fragments.addAll(result.fragments());
        Origins.addAll(result.derived(), derived);
        failures.addAll(result.failures());
        written += result.rows();
    }
}
