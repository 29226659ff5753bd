package io.monodon.lance.expr.functions;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.lucene.util.automaton.Automata;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/// Tells which texts hold a match, by a deterministic automaton of Lucene's. RE2's Java port has none, and is many
/// times slower. RE2 still says what each letter, class or dot matches, and takes the texts that the automaton cannot.
///
/// The automaton knows ASCII and the pattern's own characters. Any other is read as a known one that the same parts
/// of the pattern match. `^` and `$` match two marks that stand before and after the text.
final class RegexSearch {
    private static final int LARGEST_PATTERN = 500;
    private static final int MOST_WORK = 1_000;

    private static final int MOST_REMEMBERED = 1 << 15;
    private static final int ASCII = 128;
    private static final int UNKNOWN = -1;

    /// Surrogates, which no text holds alone.
    private static final char START = Character.MIN_HIGH_SURROGATE;

    private static final char END = START + 1;

    private static final java.util.regex.Pattern FLAGS = java.util.regex.Pattern.compile("\\(\\?([is]+)\\)");
    private static final java.util.regex.Pattern TOKEN =
            java.util.regex.Pattern.compile("""
            (?<open> \\( (?: \\?: | \\?P<\\w+> | (?!\\?) ) | \\| )
            | (?<repeat> [*+?] | \\{ (?:0|[1-9]\\d*) (?: , (?:0|[1-9]\\d*)? )? } ) \\??
            | (?<part> \\[ \\^?+ ]?+ (?: \\\\[^Q] | [^\\[\\]\\\\] )*+ ]
                | \\\\ (?: [dDwWsStnrf\\p{Punct}] | [pP]\\{\\w+} ) | [^\\\\\\[(){}^$] )
            | [)^$]
            """, java.util.regex.Pattern.COMMENTS);

    private final Pattern whole;
    private final List<Pattern> parts;
    private final Automaton automaton;
    private final int initial;

    /// Each state's steps on ASCII, which take half the time of Lucene's own table. A match has none.
    private final int[] @Nullable [] asciiSteps;

    private final BitSet matchesAtEnd = new BitSet();
    private final Map<BitSet, Integer> knownByParts = new HashMap<>();
    private final Map<Integer, Integer> readAs = new ConcurrentHashMap<>();

    private RegexSearch(Pattern whole, List<Pattern> parts, String structure, String known) {
        this.whole = whole;
        this.parts = parts;
        List<int[]> members =
                parts.stream().map(part -> matchedAmong(known, part)).toList();
        known.codePoints()
                .forEach(letter -> knownByParts.put(
                        partsWhere(part -> Arrays.binarySearch(members.get(part), letter) >= 0), letter));
        var search = new RegExp("[^" + END + "]*(" + structure + ")");
        automaton = Operations.determinize(
                search.toAutomaton(part -> Automata.makeCharSet(members.get(Integer.parseInt(part)))), MOST_WORK);
        asciiSteps = new int[automaton.getNumStates()][];
        for (int state = 0; state < asciiSteps.length; state++) {
            int from = state;
            asciiSteps[state] = automaton.isAccept(state)
                    ? null
                    : IntStream.range(0, ASCII)
                            .map(letter -> automaton.step(from, letter))
                            .toArray();
            matchesAtEnd.set(state, automaton.isAccept(afterMarks(state, END)));
        }
        initial = asciiSteps.length == 0 ? UNKNOWN : afterMarks(0, START);
    }

    private static int[] matchedAmong(String letters, Pattern part) {
        IntStream.Builder matched = IntStream.builder();
        for (var matcher = part.matcher(letters); matcher.find(); ) {
            matched.add(letters.codePointAt(matcher.start()));
        }
        return matched.build().toArray();
    }

    /// The search for a valid pattern. Empty for a large one, or one with such forms as `\b` or the flag `m`.
    static Optional<RegexSearch> of(String pattern, String givenFlags) {
        if (Regexes.size(pattern) > LARGEST_PATTERN || givenFlags.contains("m")) {
            return Optional.empty();
        }
        Matcher leading = FLAGS.matcher(pattern);
        boolean flagged = leading.lookingAt();
        String flags = givenFlags + (flagged ? leading.group(1) : "");
        var parts = new ArrayList<String>();
        // In Lucene's syntax an alternative cannot be empty, and `<0>` names an automaton.
        var structure = new StringBuilder("()");
        Matcher token = TOKEN.matcher(pattern);
        for (int at = flagged ? leading.end() : 0; at < pattern.length(); at = token.end()) {
            if (!token.region(at, pattern.length()).lookingAt()) {
                return Optional.empty();
            }
            if (token.group("part") != null) {
                if (!parts.contains(token.group())) {
                    parts.add(token.group());
                }
                structure.append("<" + parts.indexOf(token.group()) + ">");
            } else if (token.group("open") != null) {
                structure.append(pattern.charAt(at) + "()");
            } else {
                structure.append(requireNonNullElse(token.group("repeat"), token.group())
                        .replace('^', START)
                        .replace('$', END));
            }
        }
        IntStream known = IntStream.concat(
                IntStream.range(0, ASCII),
                pattern.codePoints().filter(letter -> Character.getType(letter) != Character.SURROGATE));
        try {
            return Optional.of(new RegexSearch(
                    Regexes.compile(pattern, givenFlags),
                    parts.stream().map(part -> Regexes.compile(part, flags)).toList(),
                    structure.toString(),
                    StringFunctions.text(known.distinct().sorted())));
        } catch (TooComplexToDeterminizeException _) {
            return Optional.empty();
        }
    }

    Values match(Values.Bytes texts, Input input) {
        BitSet nulls = input.nullsOf(texts);
        var found = new BitSet(input.count());
        for (int row = nulls.nextClearBit(0); row < input.count(); row = nulls.nextClearBit(row + 1)) {
            int last = run(texts.data(), texts.starts()[row], texts.ends()[row]);
            if (last == UNKNOWN) {
                input.cancellation().check();
            }
            if (last == UNKNOWN ? whole.matcher((String) texts.at(row)).find() : matchesAtEnd.get(last)) {
                found.set(row);
            }
        }
        return new Values.Flags(found, nulls);
    }

    /// The state at the first match or at the text's end. In an empty text `$` may come before `^`, so that is unknown.
    private int run(byte[] text, int start, int end) {
        int state = start == end ? UNKNOWN : initial;
        for (int at = start; at < end && state != UNKNOWN; ) {
            int[] steps = asciiSteps[state];
            if (steps == null) {
                break;
            }
            int letter = text[at++];
            if (letter >= 0) {
                int next = steps[letter];
                // Most text leaves the state as it is, and these steps need not wait for each other.
                while (next == state && at < end && text[at] >= 0) {
                    next = steps[text[at++]];
                }
                state = next;
            } else {
                int more = Integer.numberOfLeadingZeros(~letter) - 25;
                for (letter &= 0x3F >> more; more > 0 && at < end; more--) {
                    letter = letter << 6 | (text[at++] & 0x3F);
                }
                int known = Character.isValidCodePoint(letter) ? knownLike(letter) : UNKNOWN;
                state = known == UNKNOWN ? UNKNOWN : automaton.step(state, known);
            }
        }
        return state;
    }

    /// A mark has no width, so it is there for as many anchors as meet it.
    private int afterMarks(int from, char mark) {
        int state = from;
        for (int i = 0; i < LARGEST_PATTERN && !automaton.isAccept(state); i++) {
            int next = automaton.step(state, mark);
            if (next < 0 || next == state) {
                break;
            }
            state = next;
        }
        return state;
    }

    private int knownLike(int letter) {
        Integer known = readAs.get(letter);
        if (known == null && readAs.size() < MOST_REMEMBERED) {
            String text = Character.toString(letter);
            known = knownByParts.getOrDefault(partsWhere(part -> parts.get(part).matches(text)), UNKNOWN);
            readAs.put(letter, known);
        }
        return known == null ? UNKNOWN : known;
    }

    private BitSet partsWhere(IntPredicate holds) {
        return IntStream.range(0, parts.size()).filter(holds).collect(BitSet::new, BitSet::set, BitSet::or);
    }
}
