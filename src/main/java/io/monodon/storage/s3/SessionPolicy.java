package io.monodon.storage.s3;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.monodon.base.ErrorCode;
import io.monodon.storage.StorageProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The IAM policy that narrows a role to the folders of one table.
final class SessionPolicy {
    private static final int LONGEST = 2048;
    private static final String SCHEME = "s3://";
    private static final ObjectWriter JSON = new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    private SessionPolicy() {}

    /// @param partition the second part of an ARN, such as `aws`
    static String toJson(StorageProvider.Scope scope, String partition) {
        List<String> writable = scope.writable();
        List<String> readable = scope.readable();
        String arn = "arn:" + partition + ":s3:::";
        var statements = new ArrayList<Map<String, Object>>();
        if (!writable.isEmpty()) {
            statements.add(statement(
                    "Allow",
                    List.of("s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"),
                    objects(arn, writable)));
        }
        if (!readable.isEmpty()) {
            statements.add(statement("Allow", List.of("s3:GetObject"), objects(arn, readable)));
        }
        if (scope.guardsVersions()) {
            statements.add(statement(
                    "Deny",
                    List.of("s3:PutObject"),
                    List.of(arn + literal(writable.getFirst()) + "/_versions/*.manifest")));
        }
        var prefixes = new TreeMap<String, List<String>>();
        Stream.concat(writable.stream(), readable.stream())
                .map(folder -> literal(folder).split("/", 2))
                .forEach(parts -> prefixes.computeIfAbsent(parts[0], _ -> new ArrayList<>())
                        .add(parts[1] + "/*"));
        prefixes.forEach((bucket, patterns) -> {
            Map<String, Object> listing = statement("Allow", List.of("s3:ListBucket"), List.of(arn + bucket));
            listing.put("Condition", Map.of("StringLike", Map.of("s3:prefix", patterns)));
            statements.add(listing);
        });
        String json = encode(new TreeMap<>(Map.of("Version", "2012-10-17", "Statement", statements)));
        if (json.length() >= LONGEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The location is too long: a session policy for it takes %d characters, and must stay under %d"
                            .formatted(json.length(), LONGEST));
        }
        return json;
    }

    private static Map<String, Object> statement(String effect, List<String> actions, List<String> resources) {
        return new TreeMap<>(Map.of("Effect", effect, "Action", actions, "Resource", resources));
    }

    private static List<String> objects(String arn, List<String> folders) {
        return folders.stream().map(folder -> arn + literal(folder) + "/*").toList();
    }

    /// The bucket and key of a folder, with the characters that a policy gives a meaning escaped.
    private static String literal(String folder) {
        // A service that knows no escapes takes `${*}` for a pattern, which then matches only keys that hold `${`.
        if (folder.contains("${")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A location on S3 cannot hold '${', which has a meaning in access policies");
        }
        return folder.substring(SCHEME.length()).replaceAll("[*?$]", "\\${$0}");
    }

    private static String encode(Object policy) {
        try {
            return JSON.writeValueAsString(policy);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
