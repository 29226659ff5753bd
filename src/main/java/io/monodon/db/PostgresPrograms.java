package io.monodon.db;

import com.sun.security.auth.module.UnixSystem;
import io.monodon.storage.LocalStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/// The PostgreSQL build on the class path, unpacked once into a cache folder.
final class PostgresPrograms {
    private final Path home;

    PostgresPrograms(Path cache) throws IOException {
        String platform = (System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux")
                + (System.getProperty("os.arch").equals("aarch64") ? "-arm_64" : "-x86_64");
        URL archive = PostgresPrograms.class.getResource("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new IOException("this build has no PostgreSQL for this platform; set MONODON_DATABASE_URL");
        }
        // The archive's address names its version.
        home = cache.resolve(
                "postgres-" + Integer.toHexString(archive.toString().hashCode()));
        if (!Files.isDirectory(home)) {
            Path staged = Files.createDirectories(cache.resolve(".unpacking-" + UUID.randomUUID()));
            unpack(archive, staged);
            try {
                Files.move(staged, home, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                // Another server that shares the cache may have been quicker.
                new LocalStore(staged).deleteFolder("");
                if (!Files.isDirectory(home)) {
                    throw e;
                }
            }
        }
    }

    /// The command line of one program. PostgreSQL refuses to run as root, so root runs it in a user namespace,
    /// where it has no privileges and still owns its files.
    List<String> command(String program, String... arguments) {
        var command = new ArrayList<String>();
        if (new UnixSystem().getUid() == 0) {
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static void unpack(URL archive, Path folder) throws IOException {
        try (var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive.openStream())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(entry.isDirectory() ? file : file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, file);
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
                }
            }
        }
    }
}
