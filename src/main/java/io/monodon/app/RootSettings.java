package io.monodon.app;

import io.monodon.base.ErrorCode;
import io.monodon.catalog.StorageRoots;
import io.monodon.storage.LocalStore;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.S3Endpoint;
import io.monodon.storage.S3Store;
import io.monodon.storage.StsRole;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/// Reads the storage roots from variables named `MONODON_STORAGE_<ROOT>_<SETTING>`.
public final class RootSettings {
    private static final Pattern VARIABLE = Pattern.compile(
            "MONODON_STORAGE_(\\w+?)_(LOCATION|ENDPOINT|REGION|PATH_STYLE|ACCESS_KEY_ID|SECRET_ACCESS_KEY|ROLE_ARN|EXTERNAL_ID|STS_ENDPOINT)");

    private RootSettings() {}

    /// A folder in normal form, for the command line. One on S3 is reached with the settings of the root that holds it.
    public static ObjectStore openFolder(String location) {
        if (location.startsWith("/")) {
            return new LocalStore(Path.of(location));
        }
        for (ObjectStore root : open(System.getenv(), Path.of("").toAbsolutePath(), new RangeCache(0))
                .values()) {
            if (StorageRoots.contains(root.location(), location)) {
                return location.equals(root.location())
                        ? root
                        : root.child(location.substring(root.location().length() + 1));
            }
        }
        throw ErrorCode.INVALID_INPUT.error(
                "Set the server's MONODON_STORAGE_* variables here too, for the root that holds " + location);
    }

    static Map<String, ObjectStore> open(Map<String, String> environment, Path dataDir, RangeCache cache) {
        var settings = new HashMap<String, Map<String, String>>();
        settings.put(
                StorageRoots.DEFAULT,
                new HashMap<>(Map.of("LOCATION", dataDir.resolve("warehouse").toString())));
        environment.forEach((variable, value) -> {
            Matcher parts = VARIABLE.matcher(variable);
            if (parts.matches()) {
                settings.computeIfAbsent(parts.group(1).toLowerCase(Locale.ROOT), _ -> new HashMap<>())
                        .put(parts.group(2), value);
            } else if (variable.startsWith("MONODON_STORAGE_")) {
                throw ErrorCode.INVALID_INPUT.error(variable + " is not a setting of a storage root");
            }
        });
        String region = environment.getOrDefault("AWS_REGION", "us-east-1");
        var roots = new HashMap<String, ObjectStore>();
        settings.forEach((name, root) -> roots.put(name, open(name, root, region, cache)));
        return roots;
    }

    private static ObjectStore open(String name, Map<String, String> root, String region, RangeCache cache) {
        String location = StorageRoots.normalize(required(name, root, "LOCATION"));
        if (location.startsWith("/")) {
            return new LocalStore(Path.of(location));
        }
        String url = root.get("ENDPOINT");
        boolean pathStyle = Boolean.parseBoolean(root.getOrDefault("PATH_STYLE", Boolean.toString(url != null)));
        AwsCredentialsProvider credentials = root.containsKey("ACCESS_KEY_ID") || root.containsKey("SECRET_ACCESS_KEY")
                ? StaticCredentialsProvider.create(AwsBasicCredentials.create(
                        required(name, root, "ACCESS_KEY_ID"), required(name, root, "SECRET_ACCESS_KEY")))
                : DefaultCredentialsProvider.builder().build();
        var endpoint = new S3Endpoint(url, root.getOrDefault("REGION", region), pathStyle);
        String arn = root.get("ROLE_ARN");
        StsRole role = arn == null
                ? null
                : new StsRole(
                        arn,
                        root.get("EXTERNAL_ID"),
                        root.getOrDefault("STS_ENDPOINT", url),
                        endpoint.region(),
                        credentials);
        return new S3Store(location, endpoint, credentials, role, cache);
    }

    private static String required(String name, Map<String, String> root, String setting) {
        String value = root.get(setting);
        if (value == null) {
            throw ErrorCode.INVALID_INPUT.error("Storage root '%s' needs MONODON_STORAGE_%s_%s"
                    .formatted(name, name.toUpperCase(Locale.ROOT), setting));
        }
        return value;
    }
}
