package io.monodon.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StorageProvider.Request;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.checksums.DefaultChecksumAlgorithm;
import software.amazon.awssdk.checksums.SdkChecksum;
import software.amazon.awssdk.checksums.spi.ChecksumAlgorithm;

/// PyIceberg deletes one file by a bulk deletion, and asks for its signature without the body that names the file. A
/// signature for any body would let it delete the whole bucket. So we look for the file whose deletion has the
/// request's checksum, and sign that body alone: after a wrong match, the service refuses the request.
final class OmittedDeletion {
    private static final Map<String, ChecksumAlgorithm> CHECKSUMS =
            Map.of("x-amz-checksum-crc32", DefaultChecksumAlgorithm.CRC32, "content-md5", DefaultChecksumAlgorithm.MD5);

    private OmittedDeletion() {}

    static boolean isOne(Request request) {
        return request.body() == null
                && request.method().equals("POST")
                && Arrays.asList("delete", "delete=").contains(request.uri().getRawQuery());
    }

    static Optional<Request> restore(Request request, ObjectStore folder) {
        String start = Location.parse(folder.location()).key() + "/";
        return checksumTest(request).flatMap(matches -> {
            // Clients mostly delete the manifests of a commit that failed.
            return Stream.of("metadata", "")
                    .flatMap(part -> folder.list(part).stream())
                    .map(file -> body(start + file.path()))
                    .filter(matches)
                    .findFirst()
                    .map(body -> new Request(request.method(), request.uri(), request.headers(), body));
        });
    }

    private static Optional<Predicate<String>> checksumTest(Request request) {
        for (Map.Entry<String, List<String>> header : request.headers().entrySet()) {
            ChecksumAlgorithm algorithm = CHECKSUMS.get(header.getKey().toLowerCase(Locale.ROOT));
            if (algorithm != null) {
                return Optional.of(body -> header.getValue().contains(checksum(algorithm, body)));
            }
        }
        return Optional.empty();
    }

    private static String checksum(ChecksumAlgorithm algorithm, String body) {
        SdkChecksum checksum = SdkChecksum.forAlgorithm(algorithm);
        checksum.update(body.getBytes(UTF_8));
        return Base64.getEncoder().encodeToString(checksum.getChecksumBytes());
    }

    /// Byte for byte as s3fs writes it.
    private static String body(String key) {
        return "<Delete xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"><Object><Key>" + key.replace("&", "&amp;")
                + "</Key></Object><Quiet>true</Quiet></Delete>";
    }
}
