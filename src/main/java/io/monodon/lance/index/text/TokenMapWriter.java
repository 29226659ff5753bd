package io.monodon.lance.index.text;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.zip.CRC32C;

/// Writes a [TokenMap] that numbers the tokens in order. Tokens share their prefixes only.
final class TokenMapWriter {
    private static final int CHECKSUM_MASK = 0xA282EAD8;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    /// The nodes along the latest token, which may still gain edges.
    private final List<Open> path = new ArrayList<>(List.of(new Open(0, 0, false, new ArrayList<>())));

    /// @param first the number of the first token that passes through it
    private record Open(int label, int first, boolean isFinal, List<Edge> edges) {}

    private record Edge(int label, int output, int target) {}

    private TokenMapWriter() {}

    /// The tokens are distinct and sorted by their bytes.
    static byte[] write(List<String> tokens) {
        return new TokenMapWriter().all(tokens);
    }

    private byte[] all(List<String> tokens) {
        put(TokenMap.VERSION, Long.BYTES);
        put(0, Long.BYTES);
        var previous = new byte[0];
        for (int number = 0; number < tokens.size(); number++) {
            byte[] token = tokens.get(number).getBytes(StandardCharsets.UTF_8);
            if (token.length == 0) {
                path.set(0, new Open(0, 0, true, new ArrayList<>()));
                continue;
            }
            int shared = Arrays.mismatch(previous, token);
            closeBelow(shared);
            for (int i = shared; i < token.length; i++) {
                path.add(new Open(token[i] & 0xFF, number, i == token.length - 1, new ArrayList<>()));
            }
            previous = token;
        }
        closeBelow(0);
        int root = node(path.getFirst());
        put(tokens.size(), Long.BYTES);
        put(root, Long.BYTES);
        var checksum = new CRC32C();
        checksum.update(out.toByteArray());
        put(Integer.rotateRight((int) checksum.getValue(), 15) + (long) CHECKSUM_MASK, Integer.BYTES);
        return out.toByteArray();
    }

    private void closeBelow(int depth) {
        while (path.size() > depth + 1) {
            Open closed = path.removeLast();
            Open parent = path.getLast();
            parent.edges.add(new Edge(closed.label, closed.first - parent.first, node(closed)));
        }
    }

    private int node(Open node) {
        List<Edge> edges = node.edges;
        int start = out.size();
        if (node.isFinal && edges.isEmpty()) {
            return 0;
        }
        if (!node.isFinal && edges.size() == 1 && edges.getFirst().target == start - 1) {
            int common = TokenMap.COMMON.indexOf(edges.getFirst().label) + 1;
            put(edges.getFirst().label, common == 0 ? 1 : 0);
            out.write(TokenMap.ONE_EDGE | TokenMap.FINAL | common);
            return out.size() - 1;
        }
        ToIntFunction<Edge> back = edge -> edge.target == 0 ? 0 : start - edge.target;
        int outputWidth = width(edges.isEmpty() ? 0 : edges.getLast().output);
        int targetWidth = width(edges.stream().mapToInt(back).reduce(1, Math::max));
        put(0, node.isFinal ? outputWidth : 0);
        edges.reversed().forEach(edge -> put(edge.output, outputWidth));
        edges.reversed().forEach(edge -> put(back.applyAsInt(edge), targetWidth));
        edges.reversed().forEach(edge -> out.write(edge.label));
        if (edges.size() > TokenMap.MOST_UNINDEXED) {
            var table = new byte[256];
            Arrays.fill(table, (byte) -1);
            for (int i = 0; i < edges.size(); i++) {
                table[edges.get(i).label] = (byte) i;
            }
            out.writeBytes(table);
        }
        out.write(targetWidth << 4 | outputWidth);
        // UTF-8 leaves some bytes unused, so the count always fits in one.
        int inFlags = edges.size() < TokenMap.FINAL ? edges.size() : 0;
        put(edges.size(), inFlags == 0 ? 1 : 0);
        out.write((node.isFinal ? TokenMap.FINAL : 0) | inFlags);
        return out.size() - 1;
    }

    private static int width(int value) {
        return Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(value), Byte.SIZE);
    }

    private void put(long value, int width) {
        for (int i = 0; i < width; i++) {
            out.write((int) (value >>> (Byte.SIZE * i)));
        }
    }
}
