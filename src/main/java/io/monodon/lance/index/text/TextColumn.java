package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A column that is searched for text, as one version sees it.
final class TextColumn {
    private static final int LONGEST_FUZZY_WORD = 100;
    private static final long MOST_CACHED_BYTES = 8 << 20;

    private static final String NO_INDEX = "none";

    private final Snapshot snapshot;
    private final IndexedColumn column;
    private final Index index;
    private final TextOptions options;
    private final Coverage coverage;
    private final Execution execution;

    /// The index, as plans and errors name it.
    private record Index(String name, Tokenizer tokenizer, int unusableSegments) {}

    private TextColumn(
            Snapshot snapshot,
            IndexedColumn column,
            Index index,
            TextOptions options,
            List<Segment> usable,
            Execution execution) {
        this.snapshot = snapshot;
        this.column = column;
        this.index = index;
        this.options = options;
        this.execution = execution;
        coverage = Coverage.of(snapshot, usable);
    }

    /// `segments` are the text segments on the column. One that covers nothing still says how to make tokens.
    /// The rows of one that lacks some of the query's words are read instead.
    static TextColumn indexed(List<Segment> segments, String query, boolean fuzzy, Execution execution) {
        Segment first = segments.stream()
                .max(Comparator.comparingLong(Segment::liveRows))
                .orElseThrow();
        TextOptions stored = TextSegment.of(first).options();
        TextOptions options = stored.mended().finding(query);
        List<Segment> own = segments.stream()
                .filter(segment -> segment.name().equals(first.name()))
                .toList();
        List<Segment> usable = own.stream()
                .filter(segment -> {
                    TextSegment text = TextSegment.of(segment);
                    return text.options().mended().equals(options) && text.answers(query, fuzzy);
                })
                .toList();
        var index = new Index(first.name(), stored.tokenizer(), own.size() - usable.size());
        return new TextColumn(first.snapshot(), first.column(), index, options, usable, execution);
    }

    /// Reads every row, and finds what a default index with positions would.
    static TextColumn withoutIndex(Snapshot snapshot, IndexedColumn column, String query, Execution execution) {
        var request = new IndexRequest(NO_INDEX, column.name(), IndexKind.FTS, Map.of("with_position", "true"));
        new TextIndexBuilder().check(request, column);
        TextOptions usual = TextOptions.of(request);
        var index = new Index(NO_INDEX, usual.tokenizer(), 0);
        return new TextColumn(snapshot, column, index, usual.mended().finding(query), List.of(), execution);
    }

    /// Checks a query now, and scores it when asked.
    Function<Cutoff, Scores> match(TextQuery.Match query) {
        List<String> words = new Analyzer(options).tokens(query.text());
        TextQuery.Fuzziness fuzzy = query.fuzziness();
        if (fuzzy.edits() == 0) {
            return cutoff -> boosted(
                    corpus(Set.copyOf(words)::contains, false),
                    words.stream().map(List::of).toList(),
                    query,
                    cutoff);
        }
        if (words.stream().anyMatch(word -> word.length() > LONGEST_FUZZY_WORD)) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A fuzzy query's word passes the limit of " + LONGEST_FUZZY_WORD + " characters");
        }
        List<EditAutomaton> automata = words.stream()
                .map(word -> new EditAutomaton(word, fuzzy.edits(), fuzzy.fixedLetters()))
                .toList();
        return cutoff -> {
            Corpus corpus = corpus(token -> automata.stream().anyMatch(near -> near.matches(token)), false);
            List<List<String>> expanded = IntStream.range(0, words.size())
                    .mapToObj(i -> corpus.expand(words.get(i), automata.get(i), fuzzy.expansions()))
                    .toList();
            return boosted(corpus, expanded, query, cutoff);
        };
    }

    private static Scores boosted(Corpus corpus, List<List<String>> words, TextQuery.Match query, Cutoff cutoff) {
        return corpus.match(words, query.all(), query.boost() > 0 ? cutoff : cutoff.unlimited())
                .times(query.boost());
    }

    Function<Cutoff, Scores> phrase(TextQuery.Phrase query) {
        if (!options.positions() || options.tokenizer() == Tokenizer.NGRAM) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A phrase needs an index of words made with 'with_position', which '" + index.name() + "' is not");
        }
        var positions = new ArrayList<Integer>();
        List<String> tokens = new Analyzer(options).tokens(query.text(), positions);
        return cutoff -> corpus(Set.copyOf(tokens)::contains, true).phrase(tokens, positions, query.slop(), cutoff);
    }

    private Corpus corpus(Predicate<String> wanted, boolean positions) {
        var parts = new ArrayList<Part>();
        for (Segment segment : coverage.segments()) {
            long[] visible = hidesRows() ? segment.liveEntries() : null;
            for (long number : TextSegment.of(segment).parts()) {
                var part = new StoredPart(segment, number, options.older(), execution.allocator());
                parts.add(visible == null ? part : new VisiblePart(part, visible));
            }
        }
        var scanned = new Part[coverage.uncovered().size()];
        Workers.forEach(
                scanned.length, i -> scanned[i] = unindexed(coverage.uncovered().get(i), wanted, positions));
        parts.addAll(List.of(scanned));
        return new Corpus(parts, execution.cancellation());
    }

    private boolean hidesRows() {
        Restriction rules = snapshot.restriction();
        return rules != null && rules.filter() != null;
    }

    /// Small writes stay out of the index for long, so all the tokens of a small fragment are kept for later searches.
    private Part unindexed(TableFragment fragment, Predicate<String> wanted, boolean positions) {
        long bytes;
        try (FragmentReader reader = snapshot.open(fragment)) {
            bytes = reader.column(column.path().getFirst()).bytesPerRow() * fragment.physicalRows();
        }
        if (bytes > MOST_CACHED_BYTES) {
            return scan(fragment, wanted, positions);
        }
        record Key(
                String table,
                Fragment fragment,
                @Nullable RoaringBitmap hidden,
                int field,
                TextOptions options,
                boolean positions) {}
        TableFiles files = snapshot.files();
        return files.cache()
                .decoded(
                        new Key(
                                files.store().location(),
                                fragment.stored(),
                                hidesRows() ? snapshot.deletions(fragment) : null,
                                column.field().id(),
                                options,
                                positions),
                        MemoryPart.class,
                        () -> scan(fragment, _ -> true, positions),
                        MemoryPart::retainedBytes);
    }

    /// Reads a fragment as a build would, but keeps only the wanted tokens and writes nothing.
    private MemoryPart scan(TableFragment fragment, Predicate<String> wanted, boolean positions) {
        var part = new PartBuilder(options, positions, wanted);
        var request = new IndexRequest(index.name(), column.name(), IndexKind.FTS, Map.of());
        var build = new SegmentBuild(
                request,
                column,
                snapshot,
                List.of(fragment),
                List.of(),
                snapshot.files().store(),
                execution,
                _ -> {});
        build.forEachRows((values, _, rows) -> {
            long[] addresses = rows.stream()
                    .map(offset -> RowAddress.of(fragment.id(), (int) offset))
                    .toArray();
            part.add(values, addresses, 0, addresses.length);
        });
        return part.finish();
    }

    @Override
    public String toString() {
        return "%s(column=%s, tokenizer=%s, segments=%d, %sunindexed_rows=%d)"
                .formatted(
                        index.name(),
                        column.name(),
                        index.tokenizer().label(),
                        coverage.segments().size(),
                        index.unusableSegments() == 0 ? "" : "unusable_segments=" + index.unusableSegments() + ", ",
                        coverage.uncoveredRows());
    }
}
