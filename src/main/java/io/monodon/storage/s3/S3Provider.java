package io.monodon.storage.s3;

import static java.util.Objects.requireNonNull;

import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.RootSettings;
import io.monodon.storage.StorageProvider;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/// One S3 service, reached with one identity.
public final class S3Provider implements StorageProvider {
    /// The settings of a root, as a pattern.
    public static final String SETTINGS =
            "ENDPOINT|REGION|PATH_STYLE|ACCESS_KEY_ID|SECRET_ACCESS_KEY|ROLE_ARN|EXTERNAL_ID|STS_ENDPOINT";

    private static final AwsCredentialsProvider OWN =
            DefaultCredentialsProvider.builder().build();

    private final S3Endpoint endpoint;
    private final AwsCredentialsProvider credentials;
    private final @Nullable StsRole role;
    private final RangeCache cache;
    private final Map<String, S3Bucket> buckets = new ConcurrentHashMap<>();

    /// @param role the one whose sessions are vended
    public S3Provider(
            S3Endpoint endpoint, AwsCredentialsProvider credentials, @Nullable StsRole role, RangeCache cache) {
        this.endpoint = endpoint;
        this.credentials = credentials;
        this.role = role;
        this.cache = cache;
    }

    public static S3Provider ofRoot(RootSettings root, RangeCache cache) {
        Map<String, String> values = root.values();
        String url = values.get("ENDPOINT");
        String region = values.getOrDefault("REGION", root.environment().getOrDefault("AWS_REGION", "us-east-1"));
        boolean pathStyle = Boolean.parseBoolean(values.getOrDefault("PATH_STYLE", Boolean.toString(url != null)));
        AwsCredentialsProvider credentials =
                values.containsKey("ACCESS_KEY_ID") || values.containsKey("SECRET_ACCESS_KEY")
                        ? StaticCredentialsProvider.create(AwsBasicCredentials.create(
                                root.required("ACCESS_KEY_ID"), root.required("SECRET_ACCESS_KEY")))
                        : OWN;
        String arn = values.get("ROLE_ARN");
        StsRole role = arn == null
                ? null
                : new StsRole(
                        arn, values.get("EXTERNAL_ID"), values.getOrDefault("STS_ENDPOINT", url), region, credentials);
        return new S3Provider(new S3Endpoint(url, region, pathStyle), credentials, role, cache);
    }

    /// Reads what a server tells Lance clients. Where that vends no credentials, the process uses its own.
    public static S3Provider ofClient(Supplier<Map<String, String>> options, RangeCache cache) {
        Map<String, String> address = options.get();
        var endpoint = new S3Endpoint(
                address.get("aws_endpoint"),
                requireNonNull(address.get("aws_region")),
                !Boolean.parseBoolean(address.get("aws_virtual_hosted_style_request")));
        return new S3Provider(
                endpoint, () -> StsRole.Session.read(options.get()).orElseGet(OWN::resolveCredentials), null, cache);
    }

    public static boolean isIcebergSetting(String name) {
        return name.startsWith("s3.") || name.equals("client.region");
    }

    @Override
    public ObjectStore open(Location folder) {
        S3Bucket bucket = buckets.computeIfAbsent(folder.bucket(), name -> new S3Bucket(name, endpoint, credentials));
        return new S3Store(this, bucket, folder.key(), cache);
    }

    @Override
    public Map<String, String> describe(Client client) {
        String url = endpoint.url();
        var settings = new TreeMap<String, String>();
        switch (client) {
            case LANCE -> {
                settings.put("aws_region", endpoint.region());
                settings.put(
                        "aws_virtual_hosted_style_request", Boolean.toString(!endpoint.pathStyle() && url == null));
                if (url != null) {
                    settings.put("aws_endpoint", url);
                    settings.put("allow_http", Boolean.toString(url.startsWith("http:")));
                }
            }
            case ICEBERG -> {
                settings.put("client.region", endpoint.region());
                // Polars knows only this name, and without it asks AWS for the bucket's region.
                settings.put("s3.region", endpoint.region());
                settings.put("s3.path-style-access", Boolean.toString(endpoint.pathStyle()));
                if (url != null) {
                    settings.put("s3.endpoint", url);
                    // Many services other than AWS do not know the framing that carries a checksum after the body.
                    settings.put("s3.chunked-encoding-enabled", "false");
                }
            }
        }
        return settings;
    }

    @Override
    public boolean vends() {
        return role != null;
    }

    /// A root may be given a role later, in the partition with the longest name.
    @Override
    public void checkVendable(Location folder) {
        var _ = SessionPolicy.toJson(new Scope(List.of(folder.text()), List.of(), true), "aws-us-gov");
    }

    @Override
    public Credentials vend(String user, Scope scope, Duration lifetime) {
        return requireNonNull(role).assume(user, SessionPolicy.toJson(scope, role.partition()), lifetime);
    }

    @Override
    public Map<String, String> signingSettings(String route) {
        return Map.of(
                "s3.remote-signing-enabled",
                "true",
                "s3.signer",
                "S3V4RestSigner",
                "s3.signer.endpoint",
                route,
                "signer.endpoint",
                route,
                // PyIceberg's default way to reach files has no signer.
                "py-io-impl",
                "pyiceberg.io.fsspec.FsspecFileIO");
    }

    @Override
    public boolean lacksBody(Request request) {
        return OmittedDeletion.isOne(request);
    }

    @Override
    public Optional<Request> restoreBody(Request request, ObjectStore folder) {
        return OmittedDeletion.restore(request, folder);
    }

    @Override
    public Optional<Signable> parse(Request request) {
        return buckets.values().stream()
                .flatMap(bucket -> S3Call.parse(bucket, request).stream())
                .findFirst();
    }
}
