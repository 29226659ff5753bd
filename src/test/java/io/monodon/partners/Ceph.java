package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/// Debian's Ceph on loopback and in memory, with its S3 gateway and STS. Unlike S3Proxy it enforces session policies.
final class Ceph implements AutoCloseable {
    private static final String ACCESS_KEY = "server-access-key";
    private static final String SECRET_KEY = "server-secret-key";
    private static final String BUCKET = "lake";

    static final AwsCredentials KEYS = AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY);
    static final String ROLE = "arn:aws:iam:::role/tables";

    private final Path folder;
    private final int port = Server.freePort();
    private final List<Process> daemons = new ArrayList<>();

    Ceph(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        try {
            start();
        } catch (IOException | RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    private void start() throws IOException, InterruptedException {
        String cluster = UUID.randomUUID().toString();
        String monitor = "[v2:127.0.0.1:" + Server.freePort() + "]";
        Files.writeString(folder.resolve("ceph.conf"), """
                [global]
                fsid = %1$s
                mon_host = %2$s
                public_addr = 127.0.0.1
                cluster_addr = 127.0.0.1
                run_dir = %3$s
                log_file = %3$s/$name.log
                mon_cluster_log_file = %3$s/cluster.log
                crash_dir = %3$s
                mon_data = %3$s/mon
                osd_data = %3$s/osd
                rgw_data = %3$s/rgw
                admin_socket =
                auth_cluster_required = none
                auth_service_required = none
                auth_client_required = none
                ms_mon_client_mode = crc
                mon_data_avail_crit = 0
                osd_objectstore = memstore
                osd_pool_default_size = 1
                osd_pool_default_pg_num = 4
                osd_pool_default_pgp_num = 4
                osd_crush_chooseleaf_type = 0
                rgw_frontends = beast endpoint=127.0.0.1:%4$d tcp_nodelay=1
                rgw_s3_auth_use_sts = true
                rgw_sts_min_session_duration = 1
                rgw_sts_key = 0123456789abcdef
                """.formatted(cluster, monitor, folder, port));
        Files.createDirectories(folder.resolve("osd"));
        run("monmaptool", "--create", "--fsid", cluster, "--addv", "a", monitor, "monmap");
        run("ceph-mon", "--mkfs", "-i", "a", "--monmap", "monmap");
        daemons.add(
                command("ceph-mon", "-f", "-i", "a", "--public-addrv", monitor).start());
        String disk = UUID.randomUUID().toString();
        run("ceph", "osd", "new", disk);
        run("ceph-osd", "--mkfs", "-i", "0", "--osd-uuid", disk);
        daemons.add(command("ceph-osd", "-f", "-i", "0").start());
        run(
                "radosgw-admin",
                "user",
                "create",
                "--uid=server",
                "--display-name=server",
                "--access-key=" + ACCESS_KEY,
                "--secret-key=" + SECRET_KEY);
        run("radosgw-admin", "role", "create", "--role-name=tables", """
                --assume-role-policy-doc={"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
                "Principal": {"AWS": ["arn:aws:iam:::user/server"]}, "Action": ["sts:AssumeRole"]}]}""");
        run("radosgw-admin", "role-policy", "put", "--role-name=tables", "--policy-name=all", """
                --policy-doc={"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:*"],
                "Resource": ["arn:aws:s3:::lake", "arn:aws:s3:::lake/*"]}]}""");
        daemons.add(command("radosgw", "-f").start());
        try (S3Client s3 = client(KEYS)) {
            await().atMost(Duration.ofMinutes(3))
                    .ignoreExceptions()
                    .until(() -> s3.createBucket(bucket -> bucket.bucket(BUCKET)) != null);
        }
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /// The settings of a server whose default storage root is here, with a role.
    Map<String, String> root() {
        return Map.of(
                "MONODON_STORAGE_DEFAULT_LOCATION",
                "s3://" + BUCKET + "/tables",
                "MONODON_STORAGE_DEFAULT_ENDPOINT",
                url(),
                "MONODON_STORAGE_DEFAULT_ACCESS_KEY_ID",
                ACCESS_KEY,
                "MONODON_STORAGE_DEFAULT_SECRET_ACCESS_KEY",
                SECRET_KEY,
                "MONODON_STORAGE_DEFAULT_ROLE_ARN",
                ROLE);
    }

    S3Client client(AwsCredentials credentials) {
        return S3Client.builder()
                .endpointOverride(URI.create(url()))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                .credentialsProvider(StaticCredentialsProvider.create(credentials))
                .httpClientBuilder(Apache5HttpClient.builder())
                .build();
    }

    private ProcessBuilder command(String... words) {
        var command = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("output").toFile()));
        command.environment().put("CEPH_CONF", folder.resolve("ceph.conf").toString());
        return command;
    }

    private void run(String... words) throws IOException, InterruptedException {
        Process process = command(words).start();
        boolean done = process.waitFor(Duration.ofMinutes(3)) && process.exitValue() == 0;
        process.destroyForcibly();
        assertThat(done)
                .as("%s: %s", words[0], Files.readString(folder.resolve("output")))
                .isTrue();
    }

    @Override
    public void close() {
        daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
    }
}
