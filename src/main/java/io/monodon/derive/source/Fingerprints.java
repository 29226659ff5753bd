package io.monodon.derive.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.Digests;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Bitmaps;
import io.monodon.lance.table.TableFragment;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// Digests of 64 bits, which are the same in every process.
public final class Fingerprints {
    private Fingerprints() {}

    /// Of values whose text says all about them.
    public static long of(Object... values) {
        return ofBytes(ByteBuffer.wrap(Arrays.toString(values).getBytes(UTF_8)));
    }

    public static long ofBytes(ByteBuffer bytes) {
        MessageDigest digest = Digests.sha256();
        digest.update(bytes);
        return ByteBuffer.wrap(digest.digest()).getLong();
    }

    /// Of the stored form, which is far shorter than the members. Equal sets are brought to one form first.
    public static long ofRows(RoaringBitmap rows) {
        RoaringBitmap plain = rows.clone();
        plain.removeRunCompression();
        plain.runOptimize();
        return ofBytes(ByteBuffer.wrap(Bitmaps.encode(plain)));
    }

    /// Changes whenever the stored values of these columns in a fragment may have.
    public static long ofColumns(TableFragment fragment, List<LanceField> columns) {
        List<Integer> ids = columns.stream()
                .flatMap(LanceField::flatten)
                .map(LanceField::id)
                .toList();
        List<String> files = fragment.stored().getFilesList().stream()
                .filter(file -> !Collections.disjoint(file.getFieldIdsList(), ids))
                .map(file -> file.getPath()
                        + file.getFieldIdsList().stream().filter(ids::contains).toList())
                .toList();
        return of(fragment.id(), fragment.physicalRows(), ids, files);
    }
}
