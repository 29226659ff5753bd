package io.monodon.cli.client;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import javax.imageio.ImageIO;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/// The demo's images, which are drawn rather than shipped.
final class Pictures {
    private static final int SIZE = 96;
    private static final Map<String, Integer> COLOURS =
            new TreeMap<>(Map.of("blue", 0x1c7ed6, "green", 0x37b24d, "orange", 0xf76707, "violet", 0x7048e8));
    /// Each says how far a point is from the middle; the shape is where that is under 1.
    private static final Map<String, DoubleBinaryOperator> SHAPES = new TreeMap<>(Map.of(
            "circle", Math::hypot,
            "square", (x, y) -> 1.1 * Math.max(Math.abs(x), Math.abs(y)),
            "diamond", (x, y) -> Math.abs(x) + Math.abs(y),
            "ring", (x, y) -> 4 * Math.abs(Math.hypot(x, y) - 0.75)));

    private Pictures() {}

    static void writeArchive(OutputStream output) throws IOException {
        var tar = new TarArchiveOutputStream(output);
        for (var shape : SHAPES.entrySet()) {
            for (var colour : COLOURS.entrySet()) {
                byte[] png = draw(shape.getValue(), colour.getValue());
                var entry = new TarArchiveEntry(shape.getKey() + "/" + colour.getKey() + ".png");
                entry.setSize(png.length);
                tar.putArchiveEntry(entry);
                tar.write(png);
                tar.closeArchiveEntry();
            }
        }
        tar.finish();
    }

    private static byte[] draw(DoubleBinaryOperator shape, int colour) throws IOException {
        var image = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_ARGB);
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                double inside = 1 - shape.applyAsDouble(2.4 * x / SIZE - 1.2, 2.4 * y / SIZE - 1.2);
                image.setRGB(x, y, Math.clamp((long) (inside * 8000), 0, 255) << 24 | colour);
            }
        }
        var bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return bytes.toByteArray();
    }
}
