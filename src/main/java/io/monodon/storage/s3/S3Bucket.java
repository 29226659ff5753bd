package io.monodon.storage.s3;

import io.monodon.base.ErrorCode;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// The connection to one bucket, shared by every store and file below a storage root.
final class S3Bucket {
    private static final int CONNECTIONS = 128;
    private static final int ATTEMPTS = 6;
    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;

    private final String name;
    private final S3Endpoint endpoint;
    private final AwsCredentialsProvider credentials;
    private final S3Client client;

    S3Bucket(String name, S3Endpoint endpoint, AwsCredentialsProvider credentials) {
        this.name = name;
        this.endpoint = endpoint;
        this.credentials = credentials;
        client = S3Client.builder()
                .region(Region.of(endpoint.region()))
                .endpointOverride(endpoint.url() == null ? null : URI.create(endpoint.url()))
                .credentialsProvider(credentials)
                .forcePathStyle(endpoint.pathStyle())
                // Most S3 services other than AWS know neither the newer checksums nor their chunked framing.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .serviceConfiguration(
                        service -> service.chunkedEncodingEnabled(false).expectContinueEnabled(false))
                .httpClientBuilder(Apache5HttpClient.builder().maxConnections(CONNECTIONS))
                .overrideConfiguration(override ->
                        override.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                // Two conditional writes met, and neither is known to have won.
                                .retryOnException(
                                        failure -> failure instanceof S3Exception e && e.statusCode() == CONFLICT)
                                .build()))
                .build();
    }

    String name() {
        return name;
    }

    URI url() {
        return URI.create(client.utilities()
                        .getUrl(object -> object.bucket(name).key("any"))
                        .toString())
                .resolve(".");
    }

    String location(String key) {
        return "s3://" + name + (key.isEmpty() ? "" : "/" + key);
    }

    /// Makes a request, which is retried while it fails in ways that pass.
    <T> T call(String action, String key, Function<S3Client, T> request) {
        try {
            return request.apply(client);
        } catch (SdkException e) {
            throw ErrorCode.UNAVAILABLE.error("Cannot %s %s: %s".formatted(action, location(key), e.getMessage()), e);
        }
    }

    /// As [#call], but an object that does not exist is an answer, and gives nothing.
    <T> Optional<T> find(String key, Function<S3Client, T> request) {
        return call("read", key, s3 -> {
            try {
                return Optional.of(request.apply(s3));
            } catch (S3Exception e) {
                if (e.statusCode() == NOT_FOUND
                        && !"NoSuchBucket".equals(e.awsErrorDetails().errorCode())) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    void put(String key, byte[] bytes, int length) {
        call("write", key, s3 -> s3.putObject(put -> put.bucket(name).key(key), body(bytes, length)));
    }

    /// The signature covers `body` if that is given, and otherwise holds for any.
    SdkHttpRequest sign(SdkHttpRequest request, byte @Nullable [] body) {
        return AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(credentials.resolveCredentials())
                        .request(request)
                        .payload(body == null ? null : ContentStreamProvider.fromByteArray(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, endpoint.region())
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, body != null))
                .request();
    }

    /// A body over the start of an array, without a copy.
    static RequestBody body(byte[] bytes, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }
}
