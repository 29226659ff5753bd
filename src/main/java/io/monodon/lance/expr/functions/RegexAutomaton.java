package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Input;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Tells whether UTF-8 text holds a match, with one look-up a character. RE2's Java port has no deterministic
/// automaton, and is many times slower. States are made as the text reaches them, and threads share them.
final class RegexAutomaton {
    private static final int ASCII_LETTERS = 128;
    private static final int STATE_BYTES = 1_024;
    private static final int LINK_BYTES = 64;

    private final RegexGraph graph;
    private final Map<BitSet, State> states = new ConcurrentHashMap<>();
    /// Once this is spent no more is remembered, and RE2 takes the texts that need another step.
    private final AtomicInteger bytesLeft = new AtomicInteger(2 << 20);
    private final Predicate<String> slowly;
    private final State initial;

    private static final class State {
        final List<RegexGraph.Letter> letters;
        /// Whether no more text can change `matches`.
        final boolean settled;
        /// Whether the text matches if it ends here.
        final boolean matches;
        /// Filled without a lock, since any thread would put the same there.
        final @Nullable State[] ascii = new State[ASCII_LETTERS];

        final Map<Integer, State> others = new ConcurrentHashMap<>();

        State(List<RegexGraph.Letter> letters, boolean settled, boolean matches) {
            this.letters = letters;
            this.settled = settled;
            this.matches = matches;
        }
    }

    RegexAutomaton(RegexGraph graph, Predicate<String> slowly) {
        this.graph = graph;
        this.slowly = slowly;
        initial = state(new BitSet(), true);
    }

    Values match(Values.Bytes texts, Input input) {
        BitSet nulls = input.nullsOf(texts);
        var found = new BitSet(input.count());
        for (int row = nulls.nextClearBit(0); row < input.count(); row = nulls.nextClearBit(row + 1)) {
            State last = run(texts.data(), texts.starts()[row], texts.ends()[row]);
            if (last == null) {
                input.cancellation().check();
            }
            if (last == null ? slowly.test((String) texts.at(row)) : last.matches) {
                found.set(row);
            }
        }
        return new Values.Flags(found, nulls);
    }

    private @Nullable State run(byte[] text, int start, int end) {
        State state = initial;
        for (int at = start; at < end && !state.settled; ) {
            int letter = text[at++];
            State next;
            if (letter >= 0) {
                @Nullable State[] links = state.ascii;
                next = links[letter];
                // Most text leaves the state as it is, and these look-ups need not wait for each other.
                while (next == state && at < end && text[at] >= 0) {
                    letter = text[at++];
                    next = links[letter];
                }
            } else {
                int more = Integer.numberOfLeadingZeros(~letter) - 25;
                for (letter &= 0x3F >> more; more > 0 && at < end; more--) {
                    letter = letter << 6 | (text[at++] & 0x3F);
                }
                next = state.others.get(letter);
            }
            if (next == null && (bytesLeft.get() < 0 || !Character.isValidCodePoint(letter))) {
                return null;
            }
            state = next == null ? link(state, letter) : next;
        }
        return state;
    }

    private State link(State from, int letter) {
        String text = Character.toString(letter);
        var reached = new BitSet();
        from.letters.stream().filter(node -> node.test().matches(text)).forEach(node -> reached.set(node.next()));
        State to = states.computeIfAbsent(reached, _ -> state(reached, false));
        // Each test is charged too, which bounds the time that a wide pattern spends here.
        bytesLeft.addAndGet(-LINK_BYTES - from.letters.size());
        if (letter < ASCII_LETTERS) {
            from.ascii[letter] = to;
        } else {
            from.others.put(letter, to);
        }
        return to;
    }

    private State state(BitSet reached, boolean atStart) {
        BitSet here = closure(reached, atStart, false);
        boolean matches = closure(reached, atStart, true).get(RegexGraph.DONE);
        List<RegexGraph.Letter> letters = here.stream()
                .mapToObj(graph::node)
                .filter(RegexGraph.Letter.class::isInstance)
                .map(RegexGraph.Letter.class::cast)
                .toList();
        bytesLeft.addAndGet(-STATE_BYTES - Integer.BYTES * letters.size());
        boolean settled = here.get(RegexGraph.DONE) || (letters.isEmpty() && !matches);
        return new State(letters, settled, matches);
    }

    /// The nodes that these lead to without a character. A match may begin anywhere, so the entry is always among them.
    private BitSet closure(BitSet reached, boolean atStart, boolean atEnd) {
        var seen = new BitSet();
        var open = new ArrayDeque<>(List.of(graph.entry()));
        reached.stream().forEach(open::push);
        while (!open.isEmpty()) {
            int number = open.pop();
            if (!seen.get(number)) {
                seen.set(number);
                if (graph.node(number) instanceof RegexGraph.Fork(int one, int other)) {
                    open.push(one);
                    open.push(other);
                } else if (graph.node(number) instanceof RegexGraph.Anchor(boolean start, int next)
                        && (start ? atStart : atEnd)) {
                    open.push(next);
                }
            }
        }
        return seen;
    }
}
