package io.monodon.storage.roots;

import io.monodon.base.ErrorCode;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.RootSettings;
import io.monodon.storage.StorageProvider;
import io.monodon.storage.local.LocalStore;
import io.monodon.storage.s3.S3Provider;
import io.monodon.storage.s3.StsRole;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Picks the provider for a location. No other class names the kinds of storage.
public final class Providers {
    private static final Pattern VARIABLE =
            Pattern.compile(RootSettings.PREFIX + "(\\w+?)_(LOCATION|" + S3Provider.SETTINGS + ")");

    private Providers() {}

    /// Opens the storage roots that the environment describes, by name.
    public static Map<String, ObjectStore> openRoots(Map<String, String> environment, Path dataDir, RangeCache cache) {
        var settings = new HashMap<String, Map<String, String>>();
        settings.put(
                StorageRoots.DEFAULT,
                new HashMap<>(Map.of("LOCATION", dataDir.resolve("warehouse").toString())));
        environment.forEach((variable, value) -> {
            Matcher parts = VARIABLE.matcher(variable);
            if (parts.matches()) {
                settings.computeIfAbsent(parts.group(1).toLowerCase(Locale.ROOT), _ -> new HashMap<>())
                        .put(parts.group(2), value);
            } else if (variable.startsWith(RootSettings.PREFIX)) {
                throw ErrorCode.INVALID_INPUT.error(variable + " is not a setting of a storage root");
            }
        });
        var roots = new HashMap<String, ObjectStore>();
        settings.forEach((name, values) -> roots.put(name, open(new RootSettings(name, values, environment), cache)));
        return roots;
    }

    private static ObjectStore open(RootSettings root, RangeCache cache) {
        Location location = Location.parse(root.required("LOCATION"));
        StorageProvider provider = switch (location.scheme()) {
            case FILE -> LocalStore.PROVIDER;
            case S3 -> S3Provider.ofRoot(root, cache);
        };
        return provider.open(location);
    }

    /// Opens a folder as a Lance client does.
    ///
    /// @param options the server's storage options, with current credentials if it vends any
    public static ObjectStore openAsClient(Location folder, Supplier<Map<String, String>> options, RangeCache cache) {
        StorageProvider provider = switch (folder.scheme()) {
            case FILE -> LocalStore.PROVIDER;
            case S3 -> S3Provider.ofClient(options, cache);
        };
        return provider.open(folder);
    }

    /// Opens a folder for the command line. One that is not local is reached with the settings of the root that holds
    /// it.
    public static ObjectStore openFolder(Location folder) {
        if (folder.scheme() == Location.Scheme.FILE) {
            return LocalStore.PROVIDER.open(folder);
        }
        return openRoots(System.getenv(), Path.of("").toAbsolutePath(), new RangeCache(0)).values().stream()
                .filter(root -> Location.contains(root.location(), folder.text()))
                .findFirst()
                .map(root -> root.provider().open(folder))
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                        "Set the server's MONODON_STORAGE_* variables here too, for the root that holds " + folder));
    }

    /// Whether a setting of an Iceberg client says how to reach storage.
    public static boolean isIcebergSetting(String name) {
        return S3Provider.isIcebergSetting(name);
    }

    /// When the credentials among an Iceberg client's settings end, if it has any.
    public static Optional<Instant> icebergExpiry(Map<String, String> settings) {
        return Optional.ofNullable(settings.get(StsRole.ICEBERG_EXPIRY))
                .map(Long::valueOf)
                .map(Instant::ofEpochMilli);
    }
}
