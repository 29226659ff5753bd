package io.monodon.api.lance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.access.CurrentCaller;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.http.Requests;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Body;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.lance.Target;
import io.quarkus.runtime.configuration.DurationConverter;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Context;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestHeader;
import org.jspecify.annotations.Nullable;

/// One request, in whichever dialect it came. The SDK puts some values in the query string that the specification
/// puts in the body, and the other way round, so both places are read.
public record Call(
        @Context RoutingContext request,
        @RestHeader @Nullable String contentType) {
    private static final String DEFAULT_DELIMITER = "$";
    /// In `/v1/table/{id}/...`, counting the empty segment before the first slash.
    private static final int ID_SEGMENT = 3;

    // What has been parsed is kept with the request, since the framework makes this record.
    private static final String BODY = Body.class.getName();
    private static final String NAME = Name.class.getName();

    /// The `db://` client ends most routes with a slash, and the specification ends none with one.
    boolean isFromSdk() {
        return request.request().path().endsWith("/");
    }

    boolean isArrow() {
        return Ipc.STREAM_TYPE.equals(contentType);
    }

    /// The body of a route that takes no stream, which has been gathered before the route runs.
    byte[] bytes() {
        return request.body().isEmpty() ? new byte[0] : request.body().buffer().getBytes();
    }

    void parse(byte[] json) {
        request.put(BODY, Body.parse(json, ""));
    }

    Body body() {
        return request.get(BODY);
    }

    Caller caller() {
        return CurrentCaller.of(request);
    }

    /// The namespace that ids are relative to: a `db://` connection's database, or else the root.
    Name database() {
        return header("x-lancedb-database")
                .map(name -> Name.of(name)
                        .resolve(header("x-lancedb-database-prefix")
                                .map(prefix -> Name.of(prefix.split("/")))
                                .orElse(Name.ROOT)))
                .orElse(Name.ROOT);
    }

    /// What follows the id in the path, such as `tags/list`.
    String route() {
        return Stream.of(request.normalizedPath().split("/"))
                .skip(ID_SEGMENT + 1)
                .collect(Collectors.joining("/"));
    }

    boolean presents(String secret) {
        return Requests.secrets(request.request()).anyMatch(secret::equals);
    }

    /// The id in the path, relative to the database.
    Name id() {
        String raw = request.request().path().split("/")[ID_SEGMENT];
        // The native client, which always names its delimiter, writes a space as a plus. Others mean a plus.
        boolean plusIsSpace = !isFromSdk() && findParam("delimiter").isPresent();
        Name id = parseId(URLDecoder.decode(plusIsSpace ? raw : raw.replace("+", "%2B"), UTF_8));
        Body body = body();
        if (body.raw("id").isArray()
                && !body.raw("id").isEmpty()
                && !body.texts("id").equals(id.parts())) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The id in the body, " + body.texts("id") + ", differs from the one in the path, " + id.parts());
        }
        return id;
    }

    Name parseId(String text) {
        return text.equals(delimiter()) ? Name.ROOT : Name.split(text, delimiter());
    }

    String delimiter() {
        return findParam("delimiter").filter(delimiter -> !delimiter.isEmpty()).orElse(DEFAULT_DELIMITER);
    }

    Name name() {
        return (Name) request.data().computeIfAbsent(NAME, _ -> database().resolve(id()));
    }

    /// The name of something about to be made, which must be reachable again with this call's delimiter.
    Name newName(Name namespace, String last) {
        if (last.contains(delimiter())) {
            throw ErrorCode.INVALID_INPUT.error("The name '" + last + "' holds the delimiter '" + delimiter() + "'");
        }
        return namespace.child(last);
    }

    Target target() {
        return new Target(caller(), name(), findText("branch").orElse(null));
    }

    /// The version that a read asks for, in `fields` or else by the SDK's freshness headers.
    Pin pin(Body fields) {
        Optional<Long> version =
                fields.findNumber("version").or(() -> findParam("version").map(text -> number("version", text)));
        Optional<String> tag = fields.findText("tag").or(() -> findParam("tag"));
        if (version.isPresent() && tag.isPresent()) {
            throw ErrorCode.INVALID_INPUT.error("Give either 'version' or 'tag', not both");
        }
        return version.<Pin>map(Pin.Version::new)
                .or(() -> tag.map(Pin.Tag::new))
                .orElseGet(this::latest);
    }

    Pin latest() {
        // The client's clock is not ours, so any timestamp means asking storage.
        if (header("x-lancedb-min-timestamp").isPresent()) {
            return new Pin.Latest(Long.MAX_VALUE);
        }
        return new Pin.Latest(Stream.of("x-lancedb-min-version", "x-lancedb-min-read-version")
                .mapToLong(name -> header(name).map(text -> number(name, text)).orElse(0L))
                .max()
                .orElse(0));
    }

    /// Pins the version that this call asks for, and tells the client which it was.
    Snapshot read(OpenTable table, Body fields) {
        Snapshot snapshot = table.read(pin(fields));
        tellVersion(snapshot.version());
        return snapshot;
    }

    void tellVersion(long version) {
        request.response().putHeader("x-lancedb-version", Long.toString(version));
    }

    /// Ends with the client's timeout, or when the client goes away.
    Cancellation cancellation() {
        Cancellation cancellation = header("x-request-timeout-ms")
                .map(text -> Duration.ofMillis(Math.min(number("x-request-timeout-ms", text), Integer.MAX_VALUE)))
                .or(() -> findParam("timeout").map(Call::duration))
                .map(Cancellation::after)
                .orElseGet(Cancellation::withoutDeadline);
        var _ = request.addEndHandler(_ -> cancellation.cancel());
        return cancellation;
    }

    private static Duration duration(String text) {
        try {
            return Duration.ofNanos(
                    requireNonNull(DurationConverter.parseDuration(text)).toNanos());
        } catch (RuntimeException e) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'timeout' must be a duration such as 30s or 5m, not '" + text + "'", e);
        }
    }

    Optional<String> header(String name) {
        return Requests.header(request.request(), name).filter(value -> !value.isEmpty());
    }

    Optional<String> findParam(String name) {
        return params(name).stream().findFirst();
    }

    Set<String> paramNames() {
        return request.request().params(true).names();
    }

    List<String> params(String name) {
        // A semicolon is common in SQL, and does not separate parameters.
        return request.request().params(true).getAll(name);
    }

    Optional<String> findText(String name) {
        return body().findText(name).or(() -> findParam(name));
    }

    Optional<Long> findNumber(String name) {
        return body().findNumber(name).or(() -> findParam(name).map(text -> number(name, text)));
    }

    Optional<Boolean> findFlag(String name) {
        // Generated clients fill the body with defaults, so the query string comes first.
        return findParam(name)
                .map(text -> {
                    if (!text.matches("(?i)true|false")) {
                        throw ErrorCode.INVALID_INPUT.error("'" + name + "' must be true or false, not '" + text + "'");
                    }
                    return Boolean.parseBoolean(text);
                })
                .or(() -> body().findFlag(name));
    }

    boolean flag(String name) {
        return findFlag(name).orElse(false);
    }

    /// A map that the query string carries as JSON.
    Map<String, String> jsonParam(String name) {
        return Body.parse(findParam(name).orElse("").getBytes(UTF_8), name).toTexts();
    }

    <E extends Enum<E>> E choice(String name, E fallback) {
        return findText(name)
                .map(text -> choice(name, text, fallback.getDeclaringClass()))
                .orElse(fallback);
    }

    /// Clients write `exist_ok`, `ExistOk` and even `"ExistOk"` with its quote marks.
    static <E extends Enum<E>> E choice(String name, String text, Class<E> choices) {
        return EnumSet.allOf(choices).stream()
                .filter(choice -> choice.name().replace("_", "").equalsIgnoreCase(text.replaceAll("[_\"]", "")))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("'%s' must be one of %s, not '%s'"
                        .formatted(name, EnumSet.allOf(choices).toString().toLowerCase(Locale.ROOT), text)));
    }

    static long number(String name, String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw ErrorCode.INVALID_INPUT.error("'" + name + "' must be a 64-bit integer, not '" + text + "'", e);
        }
    }
}
