package io.monodon.api.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.IcebergNamespaces;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class NamespaceResource {
    private final Replies replies;
    private final IcebergNamespaces namespaces;

    NamespaceResource(Replies replies, IcebergNamespaces namespaces) {
        this.replies = replies;
        this.namespaces = namespaces;
    }

    @GET
    @Path("/namespaces")
    public RestResponse<byte[]> list(
            RoutingContext request, @Encoded @RestPath String prefix, @RestQuery @Nullable String parent) {
        return replies.read(request, caller -> {
            String levels = Objects.requireNonNullElse(parent, "");
            try {
                return list(request, caller, prefix, levels);
            } catch (MonodonException e) {
                // Some clients escape the separator twice.
                if (e.code() == ErrorCode.NAMESPACE_NOT_FOUND && levels.contains(Names.ENCODED_SEPARATOR)) {
                    return list(request, caller, prefix, Names.decode(levels));
                }
                throw e;
            }
        });
    }

    @POST
    @Path("/namespaces")
    public RestResponse<byte[]> create(RoutingContext request, @Encoded @RestPath String prefix, byte[] body) {
        return replies.change(request, body, caller -> {
            var create = IcebergJson.read(body, CreateNamespaceRequest.class);
            namespaces.create(caller, Names.namespace(prefix, create.namespace()), create.properties());
            return describe(Name.of(create.namespace().levels()), create.properties());
        });
    }

    @GET
    @Path("/namespaces/{namespace}")
    public RestResponse<byte[]> load(
            RoutingContext request, @Encoded @RestPath String prefix, @Encoded @RestPath String namespace) {
        return replies.read(
                request,
                caller -> describe(
                        Names.levels(Names.decode(namespace)),
                        namespaces.describe(caller, Names.namespace(prefix, namespace))));
    }

    @HEAD
    @Path("/namespaces/{namespace}")
    public RestResponse<byte[]> exists(
            RoutingContext request, @Encoded @RestPath String prefix, @Encoded @RestPath String namespace) {
        return replies.read(request, caller -> {
            var _ = namespaces.describe(caller, Names.namespace(prefix, namespace));
            return Reply.NO_CONTENT;
        });
    }

    @DELETE
    @Path("/namespaces/{namespace}")
    public RestResponse<byte[]> drop(
            RoutingContext request, @Encoded @RestPath String prefix, @Encoded @RestPath String namespace) {
        return replies.change(request, caller -> namespaces.drop(caller, Names.namespace(prefix, namespace)));
    }

    @POST
    @Path("/namespaces/{namespace}/properties")
    public RestResponse<byte[]> updateProperties(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            byte[] body) {
        return replies.change(
                request,
                body,
                caller -> Reply.of(namespaces.update(
                        caller,
                        Names.namespace(prefix, namespace),
                        IcebergJson.read(body, UpdateNamespacePropertiesRequest.class))));
    }

    private Reply list(RoutingContext request, Caller caller, String prefix, String levels) {
        Name parent = levels.isEmpty() ? Name.ROOT : Names.levels(levels);
        return Listing.of(
                        request,
                        (after, limit) ->
                                namespaces.list(caller, Names.warehouse(prefix).resolve(parent), after, limit))
                .asNamespaces(parent);
    }

    private static Reply describe(Name name, Map<String, String> properties) {
        return Reply.of(Map.of("namespace", name.parts(), "properties", properties));
    }
}
