package io.monodon.cli.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/// A line on standard error that shows how far some work is. It is drawn only on a terminal.
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = 100_000_000;

    @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
    private final boolean shown = System.console() != null;

    private final String label;
    private long drawn = System.nanoTime();

    ProgressBar(String label) {
        this.label = Cells.plain(label);
    }

    void show(double share) {
        int full = (int) (Math.clamp(share, 0, 1) * WIDTH);
        draw("[" + "#".repeat(full) + " ".repeat(WIDTH - full) + "] " + (int) (100 * share) + "%");
    }

    /// Copies bytes, and shows them as a part of `total`, or as a count if that is 0.
    long copy(InputStream from, OutputStream to, long before, long total) throws IOException {
        var buffer = new byte[1 << 16];
        long done = before;
        for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
            to.write(buffer, 0, count);
            done += count;
            if (total > 0) {
                show((double) done / total);
            } else {
                draw((done >> 20) + " MiB");
            }
        }
        return done;
    }

    private void draw(String state) {
        if (shown && System.nanoTime() - drawn > REDRAW_NANOS) {
            drawn = System.nanoTime();
            System.err.print("\r\033[K" + label + " " + state);
        }
    }

    @Override
    public void close() {
        System.err.print(shown ? "\r\033[K" : "");
    }
}
