package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// A map from tokens to their numbers, in the format of Rust's `fst` crate. It is a graph whose nodes are addressed by
/// their last byte and read backwards; a token's number is the sum of the outputs along its path.
final class TokenMap {
    static final int VERSION = 3;
    /// The flags in a node's last byte. With both set, the only edge leads to the node just before.
    static final int ONE_EDGE = 0x80;

    static final int FINAL = 0x40;
    /// A node with more edges than this holds a table of 256 bytes to find them.
    static final int MOST_UNINDEXED = 32;
    /// The labels that a node with one edge can name within its last byte, counted from 1.
    static final String COMMON = "te/oasripcnw.hlm-du012g=:bf3y5&_4v9678k%?xCDASFIBEjPTzRNM+LOqHG";

    private final byte[] bytes;
    private final int root;

    TokenMap(byte[] bytes) {
        this.bytes = bytes;
        root = number(bytes.length - Integer.BYTES - Long.BYTES, Integer.BYTES);
        if (number(0, Integer.BYTES) != VERSION) {
            throw ErrorCode.UNSUPPORTED.error("A full-text index has a token map of an unknown version");
        }
    }

    int byteSize() {
        return bytes.length;
    }

    /// The token's number, or -1.
    int find(String token) {
        var node = new Node(root);
        int sum = 0;
        for (byte label : token.getBytes(StandardCharsets.UTF_8)) {
            int edge = 0;
            while (edge < node.edges && node.label(edge) != (label & 0xFF)) {
                edge++;
            }
            if (edge == node.edges) {
                return -1;
            }
            sum += node.output(edge);
            node = new Node(node.target(edge));
        }
        return node.isFinal ? sum + node.output(node.edges) : -1;
    }

    /// The first tokens, in order, that are near a word.
    List<String> near(EditAutomaton automaton, int most) {
        var found = new ArrayList<String>();
        walk(new Node(root), new byte[0], 0, automaton.start(), automaton, most, found);
        return found;
    }

    /// `state` has seen the path up to `letterStart`; the bytes after that are part of a letter.
    private void walk(
            Node node,
            byte[] path,
            int letterStart,
            int[] state,
            EditAutomaton automaton,
            int most,
            List<String> found) {
        if (node.isFinal && automaton.accepts(state)) {
            found.add(new String(path, StandardCharsets.UTF_8));
        }
        for (int edge = 0; edge < node.edges && found.size() < most; edge++) {
            byte[] longer = Arrays.copyOf(path, path.length + 1);
            longer[path.length] = (byte) node.label(edge);
            int letterBytes = Math.max(1, Integer.numberOfLeadingZeros(~longer[letterStart] << 24));
            boolean whole = longer.length - letterStart >= Math.min(letterBytes, 4);
            int[] next = whole
                    ? automaton.after(
                            state,
                            new String(longer, letterStart, longer.length - letterStart, StandardCharsets.UTF_8)
                                    .codePointAt(0))
                    : state;
            if (next != null) {
                walk(
                        new Node(node.target(edge)),
                        longer,
                        whole ? longer.length : letterStart,
                        next,
                        automaton,
                        most,
                        found);
            }
        }
    }

    private int number(int at, int width) {
        if (at < 0 || at > bytes.length - width) {
            throw ErrorCode.DAMAGED_FILE.error("A full-text index has a damaged token map");
        }
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | (bytes[at + i] & 0xFF);
        }
        return (int) value;
    }

    /// Address 0 stands for a final node without edges.
    private final class Node {
        boolean isFinal = true;
        int edges;
        private int commonLabel = -1;
        private int labelsEnd;
        private int targetsEnd;
        private int targetWidth;
        private int outputWidth;
        private int start;

        Node(int address) {
            if (address == 0) {
                return;
            }
            int flags = number(address, 1);
            int low = flags % FINAL;
            int at = address;
            if (flags >= ONE_EDGE) {
                isFinal = false;
                edges = 1;
                commonLabel = low == 0 ? number(--at, 1) : COMMON.charAt(low - 1);
            } else {
                isFinal = flags >= FINAL;
                edges = low == 0 ? number(--at, 1) : low;
                edges = low == 0 && edges == 1 ? 256 : edges;
            }
            int widths = flags >= ONE_EDGE + FINAL ? 0 : number(--at, 1);
            targetWidth = widths >> 4;
            outputWidth = widths & 0xF;
            labelsEnd = at - (edges > MOST_UNINDEXED ? 256 : 0);
            targetsEnd = labelsEnd - (commonLabel < 0 ? edges : 0);
            start = targetsEnd - edges * targetWidth - (edges + (isFinal ? 1 : 0)) * outputWidth;
        }

        int label(int edge) {
            return commonLabel < 0 ? number(labelsEnd - edge - 1, 1) : commonLabel;
        }

        int target(int edge) {
            int back = targetWidth == 0 ? 1 : number(targetsEnd - (edge + 1) * targetWidth, targetWidth);
            return back == 0 ? 0 : start - back;
        }

        /// The entry after the last edge's is the output of ending here.
        int output(int edge) {
            return number(targetsEnd - edges * targetWidth - (edge + 1) * outputWidth, outputWidth);
        }
    }
}
