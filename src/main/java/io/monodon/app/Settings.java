package io.monodon.app;

import com.sun.management.OperatingSystemMXBean;
import io.quarkus.runtime.configuration.MemorySize;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.microprofile.config.ConfigProvider;

/// The server's own settings, from `MONODON_*` variables.
public final class Settings {
    private static final double DEFAULT_MEMORY_SHARE = 0.4;

    private Settings() {}

    static Path dataDir() {
        return Path.of(ConfigProvider.getConfig().getValue("monodon.data-dir", String.class));
    }

    /// Read as it stands: Quarkus would expand what looks like an expression.
    public static Optional<String> adminKey() {
        return Optional.ofNullable(System.getenv("MONODON_ADMIN_KEY")).filter(key -> !key.isEmpty());
    }

    /// Where the admin key is generated when none is set.
    public static Path adminKeyFile(Path dataDir) {
        return dataDir.resolve("admin.key");
    }

    static long memoryBytes() {
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return ConfigProvider.getConfig()
                .getOptionalValue("monodon.memory", MemorySize.class)
                .map(MemorySize::asLongValue)
                .orElseGet(() -> (long) (system.getTotalMemorySize() * DEFAULT_MEMORY_SHARE));
    }
}
