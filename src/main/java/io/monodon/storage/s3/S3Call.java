package io.monodon.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StorageProvider;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/// A client's request to a bucket, of one of the few kinds that reading and writing a table takes.
///
/// @param request with only the headers that are to be signed
/// @param signedBody the body, if that decides what is touched
record S3Call(
        S3Bucket bucket, SdkHttpRequest request, List<String> locations, boolean writes, byte @Nullable [] signedBody)
        implements StorageProvider.Signable {
    private static final Set<String> OBJECT_PARAMETERS = Set.of("partNumber", "uploadId", "uploads");
    private static final Set<String> LISTING_PARAMETERS = Set.of(
            "list-type",
            "prefix",
            "delimiter",
            "max-keys",
            "continuation-token",
            "start-after",
            "encoding-type",
            "fetch-owner");
    /// Any other `x-amz-` header could copy from elsewhere, publish the object or lock it.
    private static final Pattern SIGNED_HEADER = Pattern.compile(
            "x-amz-(checksum-.*|sdk-checksum-algorithm|te|trailer|decoded-content-length|meta-.*|storage-class|tagging|server-side-encryption.*|user-agent)");
    private static final Set<String> REPLACED_HEADERS =
            Set.of("x-amz-date", "x-amz-content-sha256", "x-amz-security-token");

    /// Empty if the request is for another bucket or host than this one. Any other kind of request is refused.
    static Optional<StorageProvider.Signable> parse(S3Bucket bucket, StorageProvider.Request asked) {
        URI bucketUrl = bucket.url();
        URI uri = asked.uri();
        String body = asked.body();
        String path = Objects.requireNonNullElse(uri.getRawPath(), "");
        if (!origin(uri).equals(origin(bucketUrl)) || !(path + "/").startsWith(bucketUrl.getRawPath())) {
            return Optional.empty();
        }
        // Services differ on whether a plus in a path is a space.
        if (path.contains("+")) {
            throw refusal("a plus sign that is not escaped");
        }
        SdkHttpRequest request = SdkHttpRequest.builder()
                .uri(uri)
                .method(SdkHttpMethod.fromValue(asked.method()))
                .headers(signed(asked.headers()))
                .build();
        var parameters = new HashMap<>(request.rawQueryParameters());
        parameters.remove("x-id");
        if (parameters.values().stream().anyMatch(values -> values.size() > 1)) {
            throw refusal("a repeated parameter");
        }
        String start = bucket.location("") + "/";
        String key = uri.getPath()
                .substring(Math.min(uri.getPath().length(), bucketUrl.getPath().length()));
        boolean reads = request.method() == SdkHttpMethod.GET || request.method() == SdkHttpMethod.HEAD;
        if (!key.isEmpty() && OBJECT_PARAMETERS.containsAll(parameters.keySet())) {
            return Optional.of(new S3Call(bucket, request, List.of(start + key), !reads, null));
        }
        if (key.isEmpty() && reads && LISTING_PARAMETERS.containsAll(parameters.keySet())) {
            String prefix = request.firstMatchingRawQueryParameter("prefix").orElse("");
            return Optional.of(new S3Call(bucket, request, List.of(start + prefix), false, null));
        }
        if (key.isEmpty()
                && request.method() == SdkHttpMethod.POST
                && parameters.keySet().equals(Set.of("delete"))
                && body != null) {
            return Optional.of(new S3Call(
                    bucket,
                    request,
                    deletedKeys(body).stream().map(deleted -> start + deleted).toList(),
                    true,
                    body.getBytes(UTF_8)));
        }
        throw refusal(asked.method() + " with the parameters " + parameters.keySet());
    }

    @Override
    public StorageProvider.Request sign() {
        SdkHttpRequest signed = bucket.sign(request, signedBody);
        return new StorageProvider.Request(signed.method().name(), signed.getUri(), signed.headers(), null);
    }

    private static String origin(URI uri) {
        int port = uri.getPort() > 0 ? uri.getPort() : "http".equals(uri.getScheme()) ? 80 : 443;
        return (uri.getScheme() + "://" + uri.getHost() + ":" + port)
                .replace("s3.us-east-1.amazonaws.com:", "s3.amazonaws.com:");
    }

    private static Map<String, List<String>> signed(Map<String, List<String>> headers) {
        var signed = new HashMap<String, List<String>>();
        headers.forEach((name, values) -> {
            String lower = name.toLowerCase(Locale.ROOT);
            if (SIGNED_HEADER.matcher(lower).matches() || lower.equals("content-md5") || lower.equals("content-type")) {
                signed.put(name, values);
            } else if (lower.startsWith("x-amz-") && !REPLACED_HEADERS.contains(lower)) {
                throw refusal("the header " + name);
            }
        });
        return signed;
    }

    /// Takes only the plain form that clients write, so that no service can read other keys in it than we do.
    private static List<String> deletedKeys(String body) {
        Matcher start = Pattern.compile(
                        "\\s*(?:<\\?xml version=\"1.0\" encoding=\"(?i:UTF-8)\"\\?>)?\\s*<Delete(?: xmlns=\"[^\"<>]*\")?>")
                .matcher(body);
        Matcher part = Pattern.compile(
                        "\\G\\s*(?:<Object><Key>((?:[^<&]++|&amp;|&apos;|&quot;)++)</Key></Object>|<Quiet>\\w+</Quiet>)")
                .matcher(body);
        var keys = new ArrayList<String>();
        int end = start.lookingAt() ? start.end() : body.length();
        for (part.region(end, body.length()); part.find(); end = part.end()) {
            if (part.group(1) != null) {
                keys.add(ObjectStore.checked(part.group(1)
                        .replace("&apos;", "'")
                        .replace("&quot;", "\"")
                        .replace("&amp;", "&")));
            }
        }
        if (keys.isEmpty() || !body.substring(end).strip().equals("</Delete>")) {
            throw refusal("a deletion that is not a plain list of keys");
        }
        return keys;
    }

    private static MonodonException refusal(String what) {
        return ErrorCode.FORBIDDEN.error("The server does not sign a request with " + what);
    }
}
