package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Namespaces;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Namespaces, and the listing of tables.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class NamespaceResource {
    private final Namespaces namespaces;
    private final LanceTables tables;

    NamespaceResource(Namespaces namespaces, LanceTables tables) {
        this.namespaces = namespaces;
        this.tables = tables;
    }

    private enum IfMissing {
        FAIL,
        SKIP
    }

    private enum Behavior {
        RESTRICT,
        CASCADE
    }

    @POST
    @Path("namespace/{id}/create")
    public Object create(Call call) {
        CreateMode mode = call.choice("mode", CreateMode.CREATE);
        if (!call.id().isRoot()) {
            namespaces.ensure(call.caller(), call.database(), call.name());
        }
        return Map.of(
                "properties",
                namespaces.create(
                        call.caller(),
                        call.name(),
                        mode,
                        call.body().object("properties").toTexts()));
    }

    @POST
    @Path("namespace/{id}/describe")
    public Object describe(Call call) {
        return Map.of("properties", namespaces.describe(call.caller(), call.name()));
    }

    @POST
    @Path("namespace/{id}/exists")
    public Object exists(Call call) {
        namespaces.describe(call.caller(), call.name());
        return Response.ok().build();
    }

    @POST
    @Path("namespace/{id}/drop")
    public Object drop(Call call) {
        boolean cascade = call.choice("behavior", Behavior.RESTRICT) == Behavior.CASCADE;
        boolean skip = call.choice("mode", IfMissing.FAIL) == IfMissing.SKIP;
        return Map.of(
                "properties",
                unlessMissing(skip, Map.of(), () -> namespaces.drop(call.caller(), call.name(), cascade)));
    }

    @GET
    @Path("namespace/{id}/list")
    public Object list(Call call) {
        Paging paging = Paging.of(call);
        return paging.names(
                "namespaces",
                unlessMissing(
                        call.id().isRoot(),
                        List.of(),
                        () -> namespaces.list(call.caller(), call.name(), paging.after(), paging.toFetch())));
    }

    @GET
    @Path("namespace/{id}/table/list")
    public Object listTables(Call call) {
        return listTables(call, call.id());
    }

    /// The specification means every table by this route, and the SDK only those of its database.
    @GET
    @Path("table")
    public Object listAllTables(Call call) {
        if (call.isFromSdk()) {
            return listTables(call, Name.ROOT);
        }
        Paging paging = Paging.of(call);
        Name after = paging.after() == null ? null : call.parseId(paging.after());
        List<Name> names = unlessMissing(
                true,
                List.of(),
                () -> tables.listAll(call.caller(), call.database(), withDeclared(call), after, paging.toFetch()));
        return paging.names(
                "tables",
                names.stream().map(name -> name.join(call.delimiter())).toList());
    }

    private ObjectNode listTables(Call call, Name id) {
        Paging paging = Paging.of(call);
        // A database that has no namespace yet is an empty one.
        return paging.names(
                "tables",
                unlessMissing(
                        id.isRoot(),
                        List.of(),
                        () -> tables.list(
                                call.caller(),
                                call.database().resolve(id),
                                withDeclared(call),
                                paging.after(),
                                paging.toFetch())));
    }

    private static boolean withDeclared(Call call) {
        return call.findFlag("include_declared").orElse(true);
    }

    private static <T> T unlessMissing(boolean mayBeMissing, T fallback, Supplier<T> action) {
        try {
            return action.get();
        } catch (MonodonException e) {
            if (mayBeMissing && e.code() == ErrorCode.NAMESPACE_NOT_FOUND) {
                return fallback;
            }
            throw e;
        }
    }
}
