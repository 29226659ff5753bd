package io.monodon.derived;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.batch.Fields;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Indexes;
import io.monodon.lance.dataset.Replacements;
import io.monodon.lance.expr.Select;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Brings a view in step with one version of its source. It compares the source's parts with the
/// [Origins] of the view's rows, so it needs no earlier version of the source, and is right after a crash, a rollback
/// or a restore of either table.
final class Refresh {
    /// The transaction property that names the version of the source.
    private static final String SOURCE_VERSION = "monodon.source-version";

    enum Mode {
        REBUILD,
        INCREMENTAL,
        NO_OP
    }

    record Result(Mode mode, long rowsWritten, long rowsDeleted, long rowsFailed, long sourceVersion, long version) {}

    private final String query;
    private final SourceVersion source;
    private final Dataset view;
    private final Origins origins;
    private final EmbeddingModels models;
    private final Indexes.Watcher watcher;
    private final Execution execution;
    private final RowFailures failures = new RowFailures();

    /// By each part's id, the positions whose rows stay in the view, and those of the uncommitted fragments.
    private final Map<Long, RoaringBitmap> kept = new HashMap<>();

    private final Map<Long, RoaringBitmap> derived = new HashMap<>();
    private final List<SourceVersion.Part> complete = new ArrayList<>();
    private final List<Fragment> fragments = new ArrayList<>();
    private long staying;
    private long written;

    Refresh(
            String query,
            SourceVersion source,
            Dataset view,
            Origins origins,
            EmbeddingModels models,
            Indexes.Watcher watcher,
            Execution execution) {
        this.query = query;
        this.source = source;
        this.view = view;
        this.origins = origins;
        this.models = models;
        this.watcher = watcher;
        this.execution = execution;
    }

    /// @param settled what [#settled] gave after an earlier refresh
    /// @param full whether to derive every row again. Texts that have vectors keep them even so
    /// @param patience how often to commit the new rows so far, or null for one commit
    Result run(Set<Long> settled, boolean full, @Nullable Duration patience) {
        Snapshot read = view.latest(Long.MAX_VALUE);
        ViewPlan plan = ViewPlan.of(
                Select.parse(query), source, name -> read.schema().find(name).isPresent(), models);
        checkColumns(plan, read);
        List<Share> shares = compare(
                source.parts(plan.inputs()),
                full ? Map.of() : origins.held(read, execution),
                full ? Set.of() : settled);
        List<KnownVectors> known = plan.embeddings().stream()
                .map(field -> new KnownVectors(read.version(), field.getName()))
                .toList();
        long[] leaving = leaving(read, shares.isEmpty() ? List.of() : known);
        staying = read.rowCount() - leaving.length;
        Mode mode = staying == 0 ? Mode.REBUILD : Mode.INCREMENTAL;
        Snapshot made = read;
        try {
            derive(shares, read, known, plan.limit() - staying, patience);
            if (written > 0 || leaving.length > 0) {
                // A compaction or an index may have come between.
                made = commit(
                        read,
                        now -> now.version() == read.version() ? leaving : leaving(now, List.of()),
                        Map.of(SOURCE_VERSION, Long.toString(source.version())));
            } else if (!full) {
                mode = Mode.NO_OP;
            }
        } finally {
            FragmentWriter.discard(view.files(), fragments);
        }
        return new Result(mode, written, leaving.length, failures.count(), source.version(), made.version());
    }

    /// Commits the fragments so far, which from then on are never deleted here, since the commit may have applied.
    private Snapshot commit(Snapshot read, Function<Snapshot, long[]> leaving, Map<String, String> properties) {
        watcher.beforeCommit();
        List<Fragment> added = List.copyOf(fragments);
        fragments.clear();
        Function<Snapshot, long[]> checked = now -> {
            long[] addresses = leaving.apply(now);
            if (now.rowCount() - addresses.length != staying || !NewRows.fit(read.schema(), now.schema())) {
                throw ErrorCode.CONFLICT.error("The view was changed during its refresh");
            }
            return addresses;
        };
        Snapshot made =
                Replacements.run(view, added, checked, properties, execution).snapshot();
        staying = made.rowCount();
        derived.forEach((part, positions) ->
                kept.computeIfAbsent(part, _ -> new RoaringBitmap()).or(positions));
        derived.clear();
        return made;
    }

    RowFailures failures() {
        return failures;
    }

    /// A fingerprint for each part whose rows are all in the view now.
    Set<Long> settled() {
        return complete.stream().map(part -> seal(part, rowsOf(kept, part))).collect(Collectors.toSet());
    }

    private static long seal(SourceVersion.Part part, RoaringBitmap positions) {
        return Fingerprints.of(part.id(), part.deletions(), Fingerprints.ofRows(positions));
    }

    private static RoaringBitmap rowsOf(Map<Long, RoaringBitmap> byPart, SourceVersion.Part part) {
        return byPart.getOrDefault(part.id(), new RoaringBitmap());
    }

    private static void checkColumns(ViewPlan plan, Snapshot view) {
        for (Field wanted : plan.schema().getFields()) {
            boolean exact =
                    wanted.getName().equals(Origins.COLUMN) || plan.embeddings().contains(wanted);
            if (view.schema()
                    .find(wanted.getName())
                    .filter(field -> !exact || Fields.describe(field.toArrow()).equals(Fields.describe(wanted)))
                    .isEmpty()) {
                throw ErrorCode.INVALID_STATE.error(
                        "The view no longer has its column '%s' as a %s; drop the view and make it again"
                                .formatted(wanted.getName(), Fields.describe(wanted)));
            }
        }
    }

    /// Notes the rows that stay, and returns the source's rows that the view lacks, or that its filter left out.
    private List<Share> compare(List<SourceVersion.Part> parts, Map<Long, RoaringBitmap> held, Set<Long> settled) {
        var shares = new ArrayList<Share>();
        for (SourceVersion.Part part : parts) {
            RoaringBitmap present = rowsOf(held, part);
            RoaringBitmap live = settled.contains(seal(part, present)) ? present : source.live(part, execution);
            kept.put(part.id(), RoaringBitmap.and(present, live));
            RoaringBitmap missing = RoaringBitmap.andNot(live, present);
            if (missing.isEmpty()) {
                complete.add(part);
            } else {
                shares.add(new Share(part, missing));
            }
        }
        return shares;
    }

    /// The addresses of the rows that do not stay. Their vectors are added to `known`.
    private long[] leaving(Snapshot read, List<KnownVectors> known) {
        LongStream.Builder addresses = LongStream.builder();
        origins.forEachOther(
                read,
                kept,
                origin -> {
                    addresses.add(origin.address());
                    for (int i = 0; i < known.size(); i++) {
                        known.get(i).add(origin.text(i), origin.address());
                    }
                },
                execution);
        return addresses.build().toArray();
    }

    private void derive(
            List<Share> shares, Snapshot read, List<KnownVectors> known, long room, @Nullable Duration patience) {
        double total = shares.stream()
                .mapToLong(share -> share.rows().getLongCardinality())
                .sum();
        var done = new AtomicLong();
        for (List<Share> group : Share.grouped(shares)) {
            for (List<Share> rest = group; !rest.isEmpty() && written < room; ) {
                ViewTask.Result result = new ViewTask(query, read.version(), rest, known, room - written, patience)
                        .run(source, view, models, rows -> watcher.progress(done.addAndGet(rows) / total), execution);
                fragments.addAll(result.fragments());
                result.derived()
                        .forEach((part, positions) -> derived.computeIfAbsent(part, _ -> new RoaringBitmap())
                                .or(positions));
                failures.addAll(result.failures());
                written += result.rows();
                rest = result.rest();
                if (!rest.isEmpty() && !fragments.isEmpty() && written < room) {
                    commit(read, now -> leaving(now, List.of()), Map.of());
                }
            }
            if (written < room) {
                group.forEach(share -> complete.add(share.part()));
            }
        }
    }
}
