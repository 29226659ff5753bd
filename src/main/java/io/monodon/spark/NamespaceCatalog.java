package io.monodon.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.model.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/// The part of [LanceCatalog] that connects, and that serves namespaces.
abstract class NamespaceCatalog implements SupportsNamespaces {
    private static final Map<String, String> KEYS = new ConcurrentHashMap<>();

    private String name = "";
    private @Nullable Client connection;

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {
        Jit.check();
        this.name = name;
        String url = setting(options, "uri").replaceFirst("/+$", "");
        String key = key(options);
        // The HTTP client would quote a bad header in its error.
        if (!key.matches("\\p{Graph}+")) {
            throw ErrorCode.INVALID_INPUT.error("The token is empty, or holds a space or a character outside ASCII");
        }
        connection = new Client(url, key, true, Duration.ofSeconds(30), Duration.ofMinutes(2));
    }

    /// Spark sends its settings to executors, and with each task. So the key is best in a file; where it is a setting,
    /// the session keeps an alias in its place, which the copies of the session bring back here.
    private String key(CaseInsensitiveStringMap options) {
        if (!options.containsKey("token")) {
            String file = setting(options, "token_file");
            try {
                return Files.readString(Path.of(file)).strip();
            } catch (IOException e) {
                throw ErrorCode.INVALID_INPUT.error("The driver cannot read the token_file of the catalog " + name, e);
            }
        }
        String given = setting(options, "token");
        String key = KEYS.getOrDefault(given, given);
        String setting = "spark.sql.catalog." + name + ".token";
        if (SQLConf.get().getConfString(setting, "").strip().equals(key)) {
            String alias = "held-by-driver-" + UUID.randomUUID();
            KEYS.put(alias, key);
            SQLConf.get().setConfString(setting, alias);
        }
        return key;
    }

    private String setting(CaseInsensitiveStringMap options, String key) {
        if (!options.containsKey(key)) {
            throw ErrorCode.INVALID_INPUT.error("Set spark.sql.catalog." + name + "." + key);
        }
        return options.get(key).strip();
    }

    @Override
    public String name() {
        return name;
    }

    /// It holds the key, so it never leaves the driver.
    Client connection() {
        return requireNonNull(connection);
    }

    @Override
    public String[][] listNamespaces() throws NoSuchNamespaceException {
        return listNamespaces(new String[0]);
    }

    @Override
    public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
        return within(parent, () -> connection().get(route(parent, "list")))
                .path("namespaces")
                .valueStream()
                .map(child -> Name.of(parent).child(child.asText()).parts().toArray(String[]::new))
                .toArray(String[][]::new);
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(String[] namespace) throws NoSuchNamespaceException {
        return RemoteTable.texts(within(namespace, () -> connection().post(route(namespace, "describe"), Map.of()))
                .path("properties"));
    }

    @Override
    public void createNamespace(String[] namespace, Map<String, String> properties)
            throws NamespaceAlreadyExistsException {
        try {
            connection().post(route(namespace, "create"), Map.of("properties", withoutOwner(properties)));
        } catch (MonodonException e) {
            expect(e, ErrorCode.NAMESPACE_EXISTS);
            throw new NamespaceAlreadyExistsException(namespace);
        }
    }

    @Override
    public void alterNamespace(String[] namespace, NamespaceChange... changes) {
        throw ErrorCode.UNSUPPORTED.error("Alter a namespace through the Iceberg catalog or the admin API");
    }

    @Override
    public boolean dropNamespace(String[] namespace, boolean cascade)
            throws NoSuchNamespaceException, NonEmptyNamespaceException {
        try {
            within(
                    namespace,
                    () -> connection()
                            .post(route(namespace, "drop"), Map.of("behavior", cascade ? "cascade" : "restrict")));
            return true;
        } catch (MonodonException e) {
            // A cascade is refused for a reason of its own, which the server's message gives.
            if (cascade || e.code() != ErrorCode.NAMESPACE_NOT_EMPTY) {
                throw e;
            }
            throw new NonEmptyNamespaceException(namespace);
        }
    }

    /// Spark names the operating system's user as the owner, but the catalog's owner is the caller.
    static Map<String, String> withoutOwner(Map<String, String> properties) {
        var kept = new HashMap<>(properties);
        kept.remove(PROP_OWNER);
        return kept;
    }

    static String route(String[] namespace, String action) {
        return Routes.lance("namespace", Name.of(namespace), action);
    }

    static JsonNode within(String[] namespace, Supplier<JsonNode> call) throws NoSuchNamespaceException {
        try {
            return call.get();
        } catch (MonodonException e) {
            expect(e, ErrorCode.NAMESPACE_NOT_FOUND);
            throw new NoSuchNamespaceException(namespace);
        }
    }

    /// Throws the failure unless it has one of these codes.
    static void expect(MonodonException failure, ErrorCode... codes) {
        if (!List.of(codes).contains(failure.code())) {
            throw failure;
        }
    }
}
