package io.monodon.api.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergClient;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.IcebergNamespaces;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class NamespaceResource {
    private static final Pattern ESCAPED = Pattern.compile("(?:[\\w.~*+\\x1F-]|%\\p{XDigit}{2})++");

    private final Replies replies;
    private final IcebergNamespaces namespaces;

    NamespaceResource(Replies replies, IcebergNamespaces namespaces) {
        this.replies = replies;
        this.namespaces = namespaces;
    }

    @GET
    @Path("/namespaces")
    public RestResponse<byte[]> list(Call call, @RestQuery @Nullable String parent) {
        return replies.read(call, caller -> {
            String levels = Objects.requireNonNullElse(parent, "");
            if (!levels.contains("%") || !ESCAPED.matcher(levels).matches()) {
                return list(call, caller, levels);
            }
            // PyIceberg escapes the parent twice. So do some others, whom we can tell only by the name's absence.
            if (call.client() == IcebergClient.PYICEBERG) {
                return list(call, caller, Call.decode(levels));
            }
            try {
                return list(call, caller, levels);
            } catch (MonodonException e) {
                e.rethrowUnless(ErrorCode.NAMESPACE_NOT_FOUND, ErrorCode.FORBIDDEN, ErrorCode.INVALID_INPUT);
                return list(call, caller, Call.decode(levels));
            }
        });
    }

    @POST
    @Path("/namespaces")
    public RestResponse<byte[]> create(Call call, byte[] body) {
        return replies.change(call, body, caller -> {
            var create = IcebergJson.read(body, CreateNamespaceRequest.class);
            namespaces.create(caller, call.nameOf(create.namespace()), create.properties());
            return describe(Name.of(create.namespace().levels()), create.properties());
        });
    }

    @GET
    @Path("/namespaces/{namespace}")
    public RestResponse<byte[]> load(Call call) {
        return replies.read(call, caller -> describe(call.levels(), namespaces.describe(caller, call.namespaceName())));
    }

    @HEAD
    @Path("/namespaces/{namespace}")
    public RestResponse<byte[]> exists(Call call) {
        return replies.read(call, caller -> {
            var _ = namespaces.describe(caller, call.namespaceName());
            return Reply.NO_CONTENT;
        });
    }

    @DELETE
    @Path("/namespaces/{namespace}")
    public RestResponse<byte[]> drop(Call call) {
        return replies.change(call, caller -> namespaces.drop(caller, call.namespaceName()));
    }

    @POST
    @Path("/namespaces/{namespace}/properties")
    public RestResponse<byte[]> updateProperties(Call call, byte[] body) {
        return replies.change(
                call,
                body,
                caller -> Reply.of(namespaces.update(
                        caller, call.namespaceName(), IcebergJson.read(body, UpdateNamespacePropertiesRequest.class))));
    }

    private Reply list(Call call, Caller caller, String levels) {
        Name parent = levels.isEmpty() ? Name.ROOT : Name.split(levels, Name.UNIT_SEPARATOR);
        return Listing.of(
                        call.request(),
                        (after, limit) ->
                                namespaces.list(caller, call.warehouse().resolve(parent), after, limit))
                .asNamespaces(parent);
    }

    private static Reply describe(Name name, Map<String, String> properties) {
        return Reply.of(Map.of("namespace", name.parts(), "properties", properties));
    }
}
