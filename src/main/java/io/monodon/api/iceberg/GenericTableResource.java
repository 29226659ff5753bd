package io.monodon.api.iceberg;

import io.monodon.tables.iceberg.GenericTable;
import io.monodon.tables.iceberg.GenericTables;
import io.monodon.tables.iceberg.IcebergJson;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Map;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/iceberg/polaris/v1/{prefix}/namespaces/{namespace}/generic-tables")
@RunOnVirtualThread
public final class GenericTableResource {
    private final Replies replies;
    private final GenericTables tables;

    GenericTableResource(Replies replies, GenericTables tables) {
        this.replies = replies;
        this.tables = tables;
    }

    @GET
    public RestResponse<byte[]> list(
            RoutingContext request, @Encoded @RestPath String prefix, @Encoded @RestPath String namespace) {
        return replies.read(
                request,
                caller -> Listing.of(
                                request,
                                (after, limit) -> tables.list(caller, Names.namespace(prefix, namespace), after, limit))
                        .asIdentifiers(namespace));
    }

    @POST
    public RestResponse<byte[]> create(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            byte[] body) {
        return replies.change(
                request,
                body,
                caller -> describe(tables.create(
                        caller, Names.namespace(prefix, namespace), IcebergJson.read(body, GenericTable.class))));
    }

    @GET
    @Path("/{generic-table}")
    public RestResponse<byte[]> load(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath("generic-table") String table) {
        return replies.read(request, caller -> describe(tables.load(caller, Names.entry(prefix, namespace, table))));
    }

    @DELETE
    @Path("/{generic-table}")
    public RestResponse<byte[]> drop(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath("generic-table") String table) {
        return replies.change(request, caller -> tables.drop(caller, Names.entry(prefix, namespace, table)));
    }

    private static Reply describe(GenericTable table) {
        return Reply.of(Map.of("table", table));
    }
}
