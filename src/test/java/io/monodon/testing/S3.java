package io.monodon.testing;

import static org.awaitility.Awaitility.await;

import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.local.LocalStore;
import io.monodon.storage.s3.S3Endpoint;
import io.monodon.storage.s3.S3Provider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/// One S3Proxy on loopback for the tests of this JVM. Each test takes a prefix of its own from [#newLocation].
public final class S3 {
    public static final String ACCESS_KEY = "test-access-key";
    public static final String SECRET_KEY = "test-secret-key";
    public static final String REGION = "us-east-1";

    private static final String BUCKET = "tables";
    private static S3 shared;

    private final int port = Server.freePort();

    private S3() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("s3");
        Files.createDirectories(folder.resolve("buckets").resolve(BUCKET));
        Path settings = Files.writeString(folder.resolve("s3proxy.conf"), """
                s3proxy.endpoint=%s
                s3proxy.authorization=aws-v2-or-v4
                s3proxy.identity=%s
                s3proxy.credential=%s
                s3proxy.ignore-unknown-headers=true
                jclouds.provider=filesystem-nio2
                jclouds.filesystem.basedir=%s
                """.formatted(
                        url(), ACCESS_KEY, SECRET_KEY, folder.resolve("buckets")));
        Path jar = Artifacts.fetch("org.gaul:s3proxy:4.1.0:jar:jar-with-dependencies");
        var command = new ProcessBuilder(
                        Artifacts.java(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-jar",
                        jar.toString(),
                        "--properties",
                        settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.destroyForcibly().onExit().join();
            new LocalStore(folder).deleteFolder("");
        }));
        await().atMost(Duration.ofMinutes(2)).ignoreExceptions().until(() -> {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        });
    }

    public static synchronized S3 shared() {
        if (shared == null) {
            try {
                shared = new S3();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException("S3Proxy did not start", e);
            }
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public String newLocation() {
        return "s3://" + BUCKET + "/" + UUID.randomUUID();
    }

    public ObjectStore open(String location) {
        return open(location, url(), 64 << 20);
    }

    /// Opens a location through another address, such as a [FaultyProxy]'s, with a cache of its own.
    public ObjectStore open(String location, String url, long cacheBytes) {
        var credentials = StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY));
        return new S3Provider(new S3Endpoint(url, REGION, true), credentials, null, new RangeCache(cacheBytes))
                .open(new Location(location));
    }

    /// The environment that gives a [Server] a storage root of this name at a new location.
    public Map<String, String> root(String name) {
        String prefix = "MONODON_STORAGE_" + name.toUpperCase(Locale.ROOT) + "_";
        return Map.of(
                prefix + "LOCATION",
                newLocation(),
                prefix + "ENDPOINT",
                url(),
                prefix + "ACCESS_KEY_ID",
                ACCESS_KEY,
                prefix + "SECRET_ACCESS_KEY",
                SECRET_KEY);
    }

    /// The `storageOptions` by which upstream Lance reaches this service. Without them it calls AWS, and a namespace
    /// connection does not pass its own on to `openTable`.
    public Map<String, String> lanceOptions() {
        return Map.of(
                "aws_endpoint", url(),
                "aws_region", REGION,
                "aws_access_key_id", ACCESS_KEY,
                "aws_secret_access_key", SECRET_KEY,
                "allow_http", "true");
    }
}
