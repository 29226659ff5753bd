package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.table.RowAddress;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// A column with a full-text index, as one version sees it.
final class TextColumn {
    private static final int MOST_TOKENS = 1024;
    private static final int LONGEST_FUZZY_WORD = 100;

    private final Segment first;
    private final TextOptions options;
    private final Coverage coverage;
    private final Execution execution;

    /// `segments` are the text segments on the column. One that covers nothing still says how to make tokens.
    TextColumn(List<Segment> segments, Execution execution) {
        this.execution = execution;
        first = segments.stream()
                .max(Comparator.comparingLong(Segment::liveRows))
                .orElseThrow();
        options = TextSegment.of(first).options();
        coverage = Coverage.of(
                first.snapshot(),
                segments.stream()
                        .filter(segment -> segment.name().equals(first.name())
                                && TextSegment.of(segment).options().equals(options))
                        .toList());
    }

    /// Checks a query now, and scores it when asked.
    Supplier<Scores> match(TextQuery.Match query) {
        List<String> words = tokens(query.text(), new ArrayList<>());
        TextQuery.Fuzziness fuzzy = query.fuzziness();
        if (fuzzy.edits() == 0) {
            return () -> corpus(Set.copyOf(words)::contains, false)
                    .match(words.stream().map(List::of).toList(), query.all())
                    .times(query.boost());
        }
        if (words.stream().anyMatch(word -> word.length() > LONGEST_FUZZY_WORD)) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A fuzzy query's word passes the limit of " + LONGEST_FUZZY_WORD + " characters");
        }
        List<Typos> typos = words.stream()
                .map(word -> new Typos(word, fuzzy.edits(), fuzzy.fixedLetters()))
                .toList();
        return () -> {
            Corpus corpus = corpus(token -> typos.stream().anyMatch(near -> near.matches(token)), false);
            List<List<String>> expanded = IntStream.range(0, words.size())
                    .mapToObj(i -> corpus.expand(words.get(i), typos.get(i), fuzzy.expansions()))
                    .toList();
            return corpus.match(expanded, query.all()).times(query.boost());
        };
    }

    Supplier<Scores> phrase(TextQuery.Phrase query) {
        if (!options.positions() || options.tokenizer().equals("ngram")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A phrase needs an index of words made with 'with_position', which '" + first.name() + "' is not");
        }
        var positions = new ArrayList<Integer>();
        List<String> tokens = tokens(query.text(), positions);
        return () -> corpus(Set.copyOf(tokens)::contains, true).phrase(tokens, positions, query.slop());
    }

    private List<String> tokens(String text, List<Integer> positions) {
        var analyzer = new Analyzer(options);
        if (analyzer.cannotSplit(text)) {
            throw TextIndexBuilder.unspaced("The query");
        }
        var tokens = new ArrayList<String>();
        analyzer.tokenize(text, (token, position) -> {
            if (tokens.size() == MOST_TOKENS) {
                throw ErrorCode.LIMIT_EXCEEDED.error("The query passes the limit of " + MOST_TOKENS + " tokens");
            }
            tokens.add(token);
            positions.add(position);
        });
        return tokens;
    }

    private Corpus corpus(Predicate<String> wanted, boolean positions) {
        var parts = new ArrayList<Part>();
        for (Segment segment : coverage.segments()) {
            TextSegment.of(segment)
                    .parts()
                    .forEach(number -> parts.add(new StoredPart(segment, number, execution.allocator())));
        }
        var scanned = new Part[coverage.uncovered().size()];
        Workers.forEach(
                scanned.length, i -> scanned[i] = scan(coverage.uncovered().get(i), wanted, positions));
        parts.addAll(List.of(scanned));
        return new Corpus(parts, execution.cancellation());
    }

    /// Reads a fragment as a build would, but keeps only the wanted tokens and writes nothing.
    private Part scan(TableFragment fragment, Predicate<String> wanted, boolean positions) {
        var part = new MemoryPart(new Analyzer(options), positions, wanted);
        var request = new IndexRequest(first.name(), first.column().name(), IndexKind.FTS, Map.of());
        var build = new SegmentBuild(
                request,
                first.column(),
                first.snapshot(),
                List.of(fragment),
                List.of(),
                first.folder(),
                execution,
                _ -> {});
        build.forEachRows((values, _, rows) -> {
            for (int range = 0, i = 0; range < rows.size(); range++) {
                for (long offset = rows.start(range); offset < rows.end(range); offset++) {
                    part.add(RowAddress.of(fragment.id(), (int) offset), MemoryPart.textAt(values, i++));
                }
            }
        });
        return part;
    }

    @Override
    public String toString() {
        return "%s(column=%s, segments=%d, unindexed_rows=%d)"
                .formatted(
                        first.name(), first.column().name(), coverage.segments().size(), coverage.uncoveredRows());
    }
}
