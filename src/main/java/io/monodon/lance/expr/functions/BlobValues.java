package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.schema.Blobs;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/// The bytes of blobs, for a cast. A blob is a struct of `data` and `uri`, or in a query its descriptor.
final class BlobValues {
    private BlobValues() {}

    /// A function such as `coalesce` drops the mark, so its result is known by its members.
    static boolean isBlob(Expr value) {
        if (Kind.of(value.type()) != Kind.STRUCT) {
            return false;
        }
        List<String> members = members(value.type());
        return Blobs.isMarked(value.type().getMetadata())
                || (!(value instanceof Expr.Column)
                        && (members.equals(List.of(Blobs.DATA, "uri"))
                                || members.equals(List.of("position", "size"))
                                || members.contains("blob_uri")));
    }

    static Expr bytes(Expr blob, boolean lenient) {
        int data = members(blob.type()).indexOf(Blobs.DATA);
        if (data < 0) {
            Expr stored = behind(blob);
            return isBlob(stored) ? bytes(stored, lenient) : stored;
        }
        return Functions.fold(RowCalls.of("cast", List.of(blob), Types.BINARY, row -> {
            Object bytes = row.list(0).get(data);
            if (bytes == null && !lenient) {
                throw new IllegalArgumentException("the blob is external, so the table does not hold its bytes");
            }
            return bytes;
        }));
    }

    private static Expr behind(Expr descriptor) {
        if (!(descriptor instanceof Expr.Column(List<String> path, Field type))) {
            throw ErrorCode.INVALID_INPUT.error("A query reads a blob's bytes only where the column itself is cast");
        }
        var withBytes = new ArrayList<>(path);
        withBytes.set(0, path.getFirst() + Blobs.WITH_BYTES);
        return new Expr.Column(withBytes, Blobs.behind(type));
    }

    private static List<String> members(Field type) {
        return type.getChildren().stream().map(Field::getName).toList();
    }
}
