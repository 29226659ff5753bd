package io.monodon.arrow.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import io.monodon.arrow.Utf8;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Turns JSON text into [Jsonb].
public final class JsonbEncoder {
    private static final ObjectMapper PARSER = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Jsonb.MAX_DEPTH)
                            .maxStringLength(Jsonb.LENGTH_MASK)
                            .build())
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private ByteBuffer output = ByteBuffer.allocate(128);

    private JsonbEncoder() {}

    /// Throws [IllegalArgumentException] for text that is not JSON.
    public static byte[] encode(String text) {
        JsonNode root;
        try {
            root = PARSER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("text that is not JSON: " + e.getOriginalMessage(), e);
        }
        var encoder = new JsonbEncoder();
        if (root.isContainerNode()) {
            encoder.value(root);
        } else {
            encoder.container(Jsonb.SCALAR_HEADER, List.of(root));
        }
        return Arrays.copyOf(encoder.output.array(), encoder.output.position());
    }

    private Jsonb.Type value(JsonNode node) {
        switch (node.getNodeType()) {
            case STRING -> {
                byte[] text = node.textValue().getBytes(UTF_8);
                reserve(text.length).put(text);
                return Jsonb.Type.STRING;
            }
            case NUMBER -> {
                number(node);
                return Jsonb.Type.NUMBER;
            }
            case BOOLEAN -> {
                return node.booleanValue() ? Jsonb.Type.TRUE : Jsonb.Type.FALSE;
            }
            case ARRAY ->
                container(Jsonb.ARRAY_HEADER | node.size(), node.valueStream().toList());
            case OBJECT -> {
                var keys = new ArrayList<String>();
                node.fieldNames().forEachRemaining(keys::add);
                keys.sort(Utf8::compare);
                container(
                        Jsonb.OBJECT_HEADER | node.size(),
                        Stream.concat(
                                        keys.stream().map(TextNode::valueOf),
                                        keys.stream().map(node::get))
                                .toList());
            }
            default -> {
                return Jsonb.Type.NULL;
            }
        }
        return Jsonb.Type.ARRAY;
    }

    private void container(int header, List<JsonNode> entries) {
        int table = reserve(Integer.BYTES * (1 + entries.size())).putInt(header).position();
        output.position(table + Integer.BYTES * entries.size());
        for (int i = 0; i < entries.size(); i++) {
            int start = output.position();
            Jsonb.Type type = value(entries.get(i));
            output.putInt(table + Integer.BYTES * i, type.ordinal() << Jsonb.TYPE_SHIFT | (output.position() - start));
        }
    }

    private void number(JsonNode node) {
        reserve(1 + Long.BYTES);
        BigInteger whole = node.isIntegralNumber() ? node.bigIntegerValue() : null;
        int bits = whole == null ? Integer.MAX_VALUE : whole.bitLength() + (whole.signum() < 0 ? 1 : 0);
        if (whole == null || bits > Long.SIZE) {
            output.put(Jsonb.DOUBLE).putDouble(node.doubleValue());
        } else if (bits == 0) {
            output.put(Jsonb.ZERO);
        } else {
            output.put(whole.signum() < 0 ? Jsonb.SIGNED : Jsonb.UNSIGNED);
            for (int shift = Math.max(8, Integer.highestOneBit(2 * bits - 1)) - 8; shift >= 0; shift -= 8) {
                output.put((byte) (whole.longValue() >> shift));
            }
        }
    }

    private ByteBuffer reserve(int bytes) {
        if (bytes > Jsonb.LENGTH_MASK - output.position()) {
            throw new IllegalArgumentException("a JSON value past the limit of 256 MiB");
        }
        if (output.remaining() < bytes) {
            output = ByteBuffer.allocate(2 * output.position() + bytes).put(output.flip());
        }
        return output;
    }
}
