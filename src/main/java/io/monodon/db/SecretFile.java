package io.monodon.db;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;

/// A random secret in a file that only its owner can read.
public final class SecretFile {
    private SecretFile() {}

    public static String readOrCreate(Path file) throws IOException {
        if (!Files.exists(file)) {
            var secret = new byte[32];
            new SecureRandom().nextBytes(secret);
            Path staged = Files.createTempFile(file.getParent(), ".secret", "", permissions("rw-------"));
            try {
                Files.writeString(staged, HexFormat.of().formatHex(secret) + "\n", StandardOpenOption.DSYNC);
                Files.createLink(file, staged);
            } catch (FileAlreadyExistsException _) {
                // Another replica was first, and its secret stands.
            } finally {
                Files.delete(staged);
            }
        }
        return Files.readString(file).strip();
    }

    static FileAttribute<Set<PosixFilePermission>> permissions(String mode) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
    }
}
