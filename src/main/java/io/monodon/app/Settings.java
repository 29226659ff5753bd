package io.monodon.app;

import io.quarkus.runtime.configuration.MemorySize;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.microprofile.config.ConfigProvider;

/// The server's own settings, each from a `MONODON_*` variable or a `monodon.*` system property.
public final class Settings {
    private static final double DEFAULT_MEMORY_SHARE = 0.4;

    private Settings() {}

    static Path dataDir() {
        return Path.of(ConfigProvider.getConfig().getValue("monodon.data-dir", String.class));
    }

    static Optional<String> adminKey() {
        return ConfigProvider.getConfig().getOptionalValue("monodon.admin-key", String.class);
    }

    /// Where the admin key is generated when none is set.
    public static Path adminKeyFile(Path dataDir) {
        return dataDir.resolve("admin.key");
    }

    static long memoryBytes() {
        var system = (com.sun.management.OperatingSystemMXBean)
                java.lang.management.ManagementFactory.getOperatingSystemMXBean();
        return ConfigProvider.getConfig()
                .getOptionalValue("monodon.memory", MemorySize.class)
                .map(MemorySize::asLongValue)
                .orElseGet(() -> (long) (system.getTotalMemorySize() * DEFAULT_MEMORY_SHARE));
    }
}
