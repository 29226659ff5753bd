package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.arrow.RowKeys;
import io.monodon.base.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/// Digests of rows, of 128 bits, so that no writer can make two rows pass for one.
public final class Digester {
    public record Digest(long high, long low) {}

    private final MessageDigest sha = Digests.sha256();
    private final RowKeys keys;

    public Digester(Batch rows, List<String> columns) {
        keys = new RowKeys(columns.stream().map(rows::column).toList());
    }

    public Digest of(int row) {
        sha.update(keys.of(row).asReadOnlyByteBuffer());
        ByteBuffer bytes = ByteBuffer.wrap(sha.digest());
        return new Digest(bytes.getLong(), bytes.getLong());
    }
}
