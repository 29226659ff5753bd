package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/// The files of a request's body, which is one file or a tar archive of several, in their order.
final class Archive {
    private final InputStream body;
    private final @Nullable TarArchiveInputStream tar;
    private @Nullable String single;

    /// @param name the one file's name, or null for an archive
    Archive(InputStream body, @Nullable String name) {
        tar = name == null ? new TarArchiveInputStream(body, UTF_8.name()) : null;
        this.body = tar == null ? body : tar;
        single = name;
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
        return entry == null ? null : entry.getName();
    }

    /// The current file's bytes.
    InputStream content() {
        return body;
    }
}
