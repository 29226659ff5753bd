package io.monodon.api.iceberg;

import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.iceberg.IcebergCreation;
import io.monodon.tables.iceberg.IcebergEntries;
import io.monodon.tables.iceberg.IcebergJson;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class ViewResource {
    private static final Kind KIND = Kind.ICEBERG_VIEW;
    private static final String VIEWS = "/namespaces/{namespace}/views";
    private static final String VIEW = VIEWS + "/{view}";

    private final Replies replies;
    private final IcebergEntries entries;
    private final IcebergCreation creation;
    private final EntryRoutes common;

    ViewResource(Replies replies, IcebergEntries entries, IcebergCreation creation, IcebergCommits commits) {
        this.replies = replies;
        this.entries = entries;
        this.creation = creation;
        common = new EntryRoutes(KIND, replies, entries, commits);
    }

    @GET
    @Path(VIEWS)
    public RestResponse<byte[]> list(
            RoutingContext request, @Encoded @RestPath String prefix, @Encoded @RestPath String namespace) {
        return common.list(request, prefix, namespace);
    }

    @POST
    @Path(VIEWS)
    public RestResponse<byte[]> create(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            byte[] body) {
        return replies.change(
                request,
                body,
                caller -> Reply.loaded(creation.createView(
                        caller, Names.namespace(prefix, namespace), IcebergJson.read(body, CreateViewRequest.class))));
    }

    @POST
    @Path("/namespaces/{namespace}/register-view")
    public RestResponse<byte[]> register(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            byte[] body) {
        return replies.change(request, body, caller -> {
            var register = IcebergJson.read(body, RegisterViewRequest.class);
            Name name = Names.namespace(prefix, namespace).child(register.name());
            return Reply.loaded(creation.register(caller, KIND, name, register.metadataLocation(), false));
        });
    }

    @GET
    @Path(VIEW)
    public RestResponse<byte[]> load(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String view) {
        return replies.read(
                request,
                caller -> Reply.loaded(entries.load(caller, KIND, Names.entry(prefix, namespace, view), false)));
    }

    @HEAD
    @Path(VIEW)
    public RestResponse<byte[]> exists(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String view) {
        return common.exists(request, prefix, namespace, view);
    }

    @POST
    @Path(VIEW)
    public RestResponse<byte[]> replace(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String view,
            byte[] body) {
        return common.commit(request, prefix, namespace, view, body);
    }

    @DELETE
    @Path(VIEW)
    public RestResponse<byte[]> drop(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String view) {
        return replies.change(
                request, caller -> entries.drop(caller, KIND, Names.entry(prefix, namespace, view), false));
    }

    @POST
    @Path("/views/rename")
    public RestResponse<byte[]> rename(RoutingContext request, @Encoded @RestPath String prefix, byte[] body) {
        return common.rename(request, prefix, body);
    }
}
