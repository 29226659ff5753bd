package io.monodon.storage.s3;

import io.monodon.base.ErrorCode;
import io.monodon.storage.StorageProvider;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/// The role of a storage root whose sessions are lent to clients.
public final class StsRole {
    public static final String ICEBERG_EXPIRY = "s3.session-token-expires-at-ms";

    private static final int LONGEST_SESSION_NAME = 64;
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final String arn;
    private final @Nullable String externalId;
    private final StsClient client;

    /// @param endpoint null for AWS itself
    public StsRole(
            String arn,
            @Nullable String externalId,
            @Nullable String endpoint,
            String region,
            AwsCredentialsProvider credentials) {
        if (!arn.matches("arn:[\\w-]+:.+")) {
            throw ErrorCode.INVALID_INPUT.error("A role's ARN begins as in arn:aws:iam::, unlike '" + arn + "'");
        }
        this.arn = arn;
        this.externalId = externalId;
        client = StsClient.builder()
                .region(Region.of(region))
                .endpointOverride(endpoint == null ? null : URI.create(endpoint))
                .credentialsProvider(credentials)
                .httpClientBuilder(Apache5HttpClient.builder())
                .overrideConfiguration(override -> override.apiCallTimeout(PATIENCE))
                .build();
    }

    public record Session(String id, String secret, String token, Instant expires)
            implements StorageProvider.Credentials {
        /// Those among a Lance client's options, if it has any.
        static Optional<AwsCredentials> read(Map<String, String> options) {
            return Optional.ofNullable(options.get("aws_session_token"))
                    .map(token -> AwsSessionCredentials.create(
                            options.get("aws_access_key_id"), options.get("aws_secret_access_key"), token));
        }

        @Override
        public Map<String, String> settings(StorageProvider.Client client) {
            String end = Long.toString(expires.toEpochMilli());
            return switch (client) {
                case LANCE ->
                    Map.of(
                            "aws_access_key_id",
                            id,
                            "aws_secret_access_key",
                            secret,
                            "aws_session_token",
                            token,
                            "expires_at_millis",
                            end);
                case ICEBERG ->
                    Map.of(
                            "s3.access-key-id",
                            id,
                            "s3.secret-access-key",
                            secret,
                            "s3.session-token",
                            token,
                            ICEBERG_EXPIRY,
                            end);
            };
        }

        @Override
        public String toString() {
            return id;
        }
    }

    /// The second part of the ARN, such as `aws` or `aws-cn`.
    String partition() {
        return arn.split(":")[1];
    }

    /// Starts a session that may do only what both the role and `policy` allow. The service logs `user` with its calls.
    public Session assume(String user, String policy, Duration lifetime) {
        String name = "monodon-" + user.replaceAll("[^\\w+=,.@-]", "-");
        try {
            Credentials given = client.assumeRole(request -> request.roleArn(arn)
                            .externalId(externalId)
                            .roleSessionName(name.substring(0, Math.min(name.length(), LONGEST_SESSION_NAME)))
                            .policy(policy)
                            .durationSeconds(Math.toIntExact(lifetime.toSeconds())))
                    .credentials();
            return new Session(given.accessKeyId(), given.secretAccessKey(), given.sessionToken(), given.expiration());
        } catch (SdkException e) {
            throw ErrorCode.UNAVAILABLE.error("Cannot take on the role " + arn + ": " + e.getMessage(), e);
        }
    }
}
