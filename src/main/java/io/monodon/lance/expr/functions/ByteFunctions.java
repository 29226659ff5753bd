package io.monodon.lance.expr.functions;

import com.google.protobuf.ByteString;
import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Types;
import io.monodon.base.Digests;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.types.pojo.Field;

/// Functions of the bytes of strings and binary values: sizes, digests and encodings.
final class ByteFunctions {
    private static final List<Field> ONE = List.of(Types.BINARY);

    private ByteFunctions() {}

    static void define(Functions table) {
        table.define("octet_length", Types.INT, ONE, row -> ((ByteString) row.at(0)).size());
        table.define("bit_length", Types.INT, ONE, row -> Math.multiplyExact(8, ((ByteString) row.at(0)).size()));
        table.define("to_hex", Types.TEXT, List.of(Types.BIGINT), row -> Long.toHexString(row.integer(0)));
        table.define("md5", Types.TEXT, ONE, row -> HexFormat.of().formatHex(digest("MD5", row)));
        for (int bits : new int[] {224, 256, 384, 512}) {
            table.define("sha" + bits, Types.BINARY, ONE, row -> ByteString.copyFrom(digest("SHA-" + bits, row)));
        }
        table.define(
                "encode",
                Types.TEXT,
                List.of(Types.BINARY, Types.TEXT),
                row -> isHex(row.text(1))
                        ? HexFormat.of().formatHex(Boxing.bytes(row.at(0)))
                        : Base64.getEncoder().withoutPadding().encodeToString(Boxing.bytes(row.at(0))));
        table.define(
                "decode",
                Types.BINARY,
                List.of(Types.TEXT, Types.TEXT),
                row -> isHex(row.text(1))
                        ? ByteString.fromHex(row.text(0))
                        : ByteString.copyFrom(Base64.getDecoder().decode(row.text(0))));
        table.define("uuid", Types.TEXT, List.of(), _ -> UUID.randomUUID().toString());
    }

    private static boolean isHex(String encoding) {
        if (!encoding.equals("hex") && !encoding.equals("base64")) {
            throw new IllegalArgumentException("the encoding must be 'hex' or 'base64'");
        }
        return encoding.equals("hex");
    }

    private static byte[] digest(String algorithm, RowCalls.Row row) {
        return Digests.of(algorithm).digest(Boxing.bytes(row.at(0)));
    }
}
