package io.monodon.api.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.KeyedRequests;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergNamespaces;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/iceberg/v1/config")
@RunOnVirtualThread
public final class ConfigResource {
    /// Read from the routes themselves, so that the reply lists exactly what is served.
    private static final List<String> ENDPOINTS = Stream.of(
                    NamespaceResource.class,
                    TableResource.class,
                    ScanResource.class,
                    StorageResource.class,
                    ViewResource.class,
                    GenericTableResource.class)
            .flatMap(resource -> Stream.of(resource.getDeclaredMethods()))
            .flatMap(ConfigResource::endpoint)
            .sorted()
            .toList();

    private final Replies replies;
    private final IcebergNamespaces namespaces;

    ConfigResource(Replies replies, IcebergNamespaces namespaces) {
        this.replies = replies;
        this.namespaces = namespaces;
    }

    @GET
    public RestResponse<byte[]> config(Call call, @RestQuery @Nullable String warehouse) {
        return replies.read(call, caller -> {
            if (warehouse == null || warehouse.isEmpty()) {
                var _ = namespaces.describe(caller, Name.ROOT);
                return config(Map.of());
            }
            try {
                var _ = namespaces.describe(caller, Name.of(warehouse));
                return config(Map.of("prefix", Prefixes.of(warehouse)));
            } catch (MonodonException e) {
                if (e.code() != ErrorCode.NAMESPACE_NOT_FOUND) {
                    throw e;
                }
                return Reply.error(
                        404,
                        "NoSuchWarehouseException",
                        "Warehouse does not exist: " + warehouse
                                + " (create a top-level namespace of that name, or leave the setting out)");
            }
        });
    }

    /// Some clients look for the prefix among the defaults, and some among the overrides.
    private static Reply config(Map<String, String> settings) {
        return Reply.of(Map.of(
                "defaults", settings,
                "overrides", settings,
                "endpoints", ENDPOINTS,
                "idempotency-key-lifetime", KeyedRequests.LIFETIME.toString()));
    }

    private static Stream<String> endpoint(Method route) {
        return Stream.of(route.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .map(verb -> {
                    Path own = route.getAnnotation(Path.class);
                    String path =
                            route.getDeclaringClass().getAnnotation(Path.class).value()
                                    + (own == null ? "" : own.value());
                    // Polaris names its own endpoints without a leading slash.
                    return verb.value() + " "
                            + path.replace("/iceberg/polaris", "polaris").replace("/iceberg", "");
                });
    }
}
