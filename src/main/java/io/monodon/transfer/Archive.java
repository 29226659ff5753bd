package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/// The files of a request's body, which is one file or a tar archive of several, in their order.
final class Archive {
    private final InputStream body;
    private final @Nullable WholeTar tar;
    private @Nullable String single;

    /// @param name the one file's name, or null for an archive
    Archive(InputStream body, @Nullable String name) {
        tar = name == null ? new WholeTar(body) : null;
        this.body = tar == null ? body : tar;
        single = name;
    }

    boolean isSeveral() {
        return tar != null;
    }

    /// Moves to the next file and gives its name, or null after the last.
    @Nullable
    String next() throws IOException {
        if (tar == null) {
            String name = single;
            single = null;
            return name;
        }
        TarArchiveEntry entry;
        do {
            entry = tar.getNextEntry();
        } while (entry != null && (entry.isDirectory() || entry.isSymbolicLink() || entry.isLink()));
        if (entry == null) {
            tar.checkEnd();
            return null;
        }
        return entry.getName();
    }

    /// The current file's bytes.
    InputStream content() {
        return body;
    }

    /// The library takes input that stops between two files for the archive's end, and ignores what follows that end.
    private static final class WholeTar extends TarArchiveInputStream {
        private boolean marked;

        WholeTar(InputStream body) {
            super(body, TarConstants.DEFAULT_RCDSIZE, UTF_8.name());
        }

        @Override
        protected boolean isEOFRecord(byte @Nullable [] record) {
            boolean end = super.isEOFRecord(record);
            marked |= end && record != null;
            return end;
        }

        void checkEnd() throws IOException {
            if (!marked) {
                throw new IOException("it stops before the blocks that end an archive");
            }
            for (byte[] record = readRecord(); record != null; record = readRecord()) {
                if (!isEOFRecord(record)) {
                    throw new IOException("more follows the end of the archive");
                }
            }
        }
    }
}
