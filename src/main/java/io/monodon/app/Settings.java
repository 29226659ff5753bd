package io.monodon.app;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.catalog.events.EventSettings;
import io.monodon.model.Periods;
import io.monodon.requests.Observation;
import io.monodon.sql.pool.StatementLimits;
import io.quarkus.runtime.configuration.DurationConverter;
import io.quarkus.runtime.configuration.MemorySize;
import io.quarkus.runtime.configuration.MemorySizeConverter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.ConfigProvider;

/// The server's own settings, from `MONODON_*` variables.
public final class Settings {
    private static final double DEFAULT_MEMORY_SHARE = 0.4;
    /// What STS allows.
    private static final Duration SHORTEST_SESSION = Duration.ofMinutes(15);
    private static final Duration LONGEST_SESSION = Duration.ofHours(12);

    private static final Pattern PASSWORD_IN_ADDRESS =
            Pattern.compile("\\s*(\\w+://|(?!\\w+://))([^/@]+|[^/@]+:[^@]*)@");

    private Settings() {}

    /// `MONODON_<name>` as it stands: Quarkus would expand what looks like an expression.
    public static Optional<String> text(String name) {
        return Optional.ofNullable(System.getenv("MONODON_" + name)).filter(value -> !value.isEmpty());
    }

    /// Addresses are logged and handed to clients, so one with a password in it is refused, and not shown.
    public static void checkNoPassword(String setting, String address) {
        if (PASSWORD_IN_ADDRESS.matcher(address).lookingAt()) {
            throw ErrorCode.INVALID_INPUT.error(
                    setting + " must not hold a user or a password, since addresses are logged and shown to clients");
        }
    }

    public static void checkAddresses(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            if (name.matches("(MONODON|OTEL)_(\\w+_)?(URL|ENDPOINT|LOCATION|ISSUER)")
                    && !name.equals("MONODON_DATABASE_URL")) {
                checkNoPassword(name, value);
            }
        });
    }

    static Path dataDir() {
        return Path.of(ConfigProvider.getConfig().getValue("monodon.data-dir", String.class));
    }

    /// Where programs are unpacked.
    static Path cacheDir(Path dataDir) {
        return text("CACHE_DIR").map(Path::of).orElse(dataDir.resolve("cache")).toAbsolutePath();
    }

    static StatementLimits sqlLimits(MemoryBudget budget) throws IOException {
        long memory = bytes("SQL_MEMORY", memoryBytes() / 2);
        if (memory > budget.workBytes()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "MONODON_SQL_MEMORY is a part of MONODON_MEMORY, and can be at most %d MiB now; raise that too"
                            .formatted(budget.workBytes() >> 20));
        }
        long free = Files.getFileStore(Path.of(System.getProperty("java.io.tmpdir")))
                .getUsableSpace();
        return new StatementLimits(
                memory,
                bytes("SQL_SPILL", free / 2 / StatementLimits.AT_ONCE),
                period("SQL_TIMEOUT", Duration.ofMinutes(10)));
    }

    private static long bytes(String name, long fallback) {
        return text(name)
                .map(text -> {
                    if (!text.matches("(?i)\\d{1,12}[KMGT]?")) {
                        throw ErrorCode.INVALID_INPUT.error(
                                "MONODON_%s must be a size such as 512M or 4G, not '%s'".formatted(name, text));
                    }
                    return requireNonNull(new MemorySizeConverter().convert(text))
                            .asLongValue();
                })
                .orElse(fallback);
    }

    public static Optional<String> adminKey() {
        return text("ADMIN_KEY");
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

    static Periods periods() {
        Duration session = period("CREDENTIAL_LIFETIME", Periods.DEFAULT.credentials());
        if (session.compareTo(SHORTEST_SESSION) < 0 || session.compareTo(LONGEST_SESSION) > 0) {
            throw ErrorCode.INVALID_INPUT.error("MONODON_CREDENTIAL_LIFETIME must be from 15m to 12h");
        }
        return new Periods(
                period("UNDROP_PERIOD", Periods.DEFAULT.undrop()),
                period("AUDIT_RETENTION", Periods.DEFAULT.audit()),
                session);
    }

    static EventSettings events() {
        return EventSettings.of(period("EVENT_RETENTION", Duration.ofDays(7)), System.getenv());
    }

    static Duration queryLogRetention() {
        return period("QUERY_LOG_RETENTION", Duration.ofDays(7));
    }

    /// The Quarkus settings that serve HTTPS in place of HTTP, if a certificate is given.
    static Map<String, String> tls(int port) {
        Optional<String> certificate = text("TLS_CERTIFICATE");
        Optional<String> key = text("TLS_KEY");
        if (certificate.isPresent() != key.isPresent()) {
            throw ErrorCode.INVALID_INPUT.error("Set both MONODON_TLS_CERTIFICATE and MONODON_TLS_KEY, or neither");
        }
        return certificate.isEmpty()
                ? Map.of()
                : Map.of(
                        "quarkus.tls.https.key-store.pem.0.cert",
                        certificate.get(),
                        "quarkus.tls.https.key-store.pem.0.key",
                        key.orElseThrow(),
                        "quarkus.tls.https.reload-period",
                        "1h",
                        "quarkus.http.tls-configuration-name",
                        "https",
                        "quarkus.http.insecure-requests",
                        "disabled",
                        "quarkus.http.ssl-port",
                        Integer.toString(port));
    }

    /// The Quarkus settings of the log and of shutting down.
    static Map<String, String> operations() {
        return Map.of(
                "quarkus.log.console.json.enabled",
                Boolean.toString(logsJson()),
                "quarkus.log.category.\"" + Observation.LOG_CATEGORY + "\".level",
                isChosen("LOG_REQUESTS", "true", "false") ? "DEBUG" : "INFO",
                "quarkus.shutdown.delay",
                period("SHUTDOWN_DELAY", Duration.ZERO).toString());
    }

    static boolean logsJson() {
        return isChosen("LOG_FORMAT", "json", "text");
    }

    private static boolean isChosen(String name, String choice, String fallback) {
        String text = text(name).orElse(fallback);
        if (!text.equals(choice) && !text.equals(fallback)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "MONODON_%s must be %s or %s, not '%s'".formatted(name, choice, fallback, text));
        }
        return text.equals(choice);
    }

    private static Duration period(String name, Duration fallback) {
        return period("MONODON_" + name, text(name).orElse(fallback.toString()));
    }

    /// @param setting what the user gave it as, for the message
    public static Duration period(String setting, String text) {
        // A bare number would be seconds, which nobody means by 7.
        if (!text.matches("0|\\d{1,6}[smhd]|P[\\dDTHMS]{2,20}")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "%s must be a period such as 30s, 15m, 12h or 7d, not '%s'".formatted(setting, text));
        }
        return requireNonNull(DurationConverter.parseDuration(text));
    }
}
