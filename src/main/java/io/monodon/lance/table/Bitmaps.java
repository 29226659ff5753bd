package io.monodon.lance.table;

import io.monodon.base.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;

/// Roaring bitmaps in their portable form.
public final class Bitmaps {
    private Bitmaps() {}

    public static byte[] encode(RoaringBitmap bitmap) {
        ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
        bitmap.serialize(bytes);
        return bytes.array();
    }

    public static RoaringBitmap decode(byte[] bytes, String source) {
        return decode(ByteBuffer.wrap(bytes), source);
    }

    /// Reads the bitmap at a buffer's position, and moves past it.
    public static RoaringBitmap decode(ByteBuffer bytes, String source) {
        var bitmap = new RoaringBitmap();
        try {
            bitmap.deserialize(bytes);
            bytes.position(bytes.position() + bitmap.serializedSizeInBytes());
            if (!bitmap.validate()) {
                throw new IOException("The bitmap is out of order");
            }
        } catch (IOException | RuntimeException e) {
            throw ErrorCode.DAMAGED_FILE.error("The bitmap in " + source + " is damaged", e);
        }
        return bitmap;
    }
}
