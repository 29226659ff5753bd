package io.monodon.db;

import com.sun.security.auth.module.UnixSystem;
import io.monodon.storage.local.LocalStore;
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
    private static final List<String> IN_USER_NAMESPACE = List.of("unshare", "--user");

    /// Keeps only the right to pass file permissions, since the data dir may lie where only root can reach it.
    private static final List<String> AS_NOBODY = List.of(
            "setpriv",
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups",
            "--securebits=+no_setuid_fixup",
            "--inh-caps=-all,+dac_override",
            "--ambient-caps=+dac_override");

    private final Path home;
    private final List<String> unprivileged;

    PostgresPrograms(Path cache, Path cluster) throws IOException, InterruptedException {
        unprivileged = dropRoot(cluster);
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

    /// The command line of one program.
    List<String> command(String program, String... arguments) {
        var command = new ArrayList<>(unprivileged);
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    /// PostgreSQL refuses to run as root. In a user namespace root has no privileges and still owns its files, but
    /// containers often forbid those. A cluster stays with the user who made it.
    private static List<String> dropRoot(Path cluster) throws IOException, InterruptedException {
        if (new UnixSystem().getUid() != 0) {
            return List.of();
        }
        boolean rootOwns = Files.exists(cluster)
                ? Files.getAttribute(cluster, "unix:uid").equals(0)
                : new ProcessBuilder("sh", "-c", String.join(" ", IN_USER_NAMESPACE) + " true")
                                .start()
                                .waitFor()
                        == 0;
        return rootOwns ? IN_USER_NAMESPACE : AS_NOBODY;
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
