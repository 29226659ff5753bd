package io.monodon.api.admin;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.monodon.access.CurrentCaller;
import io.monodon.access.Permit;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Drops;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// The tree of names, with entries of every kind.
@Path("/api/v1/entries/{id}")
@RunOnVirtualThread
public final class EntryResource {
    private final CurrentCaller caller;
    private final Catalog catalog;
    private final Drops drops;

    EntryResource(CurrentCaller caller, Catalog catalog, Drops drops) {
        this.drops = drops;
        this.caller = caller;
        this.catalog = catalog;
    }

    /// @param restricted the privileges that the caller has only for some rows or columns
    public record Description(
            Name id,
            List<String> name,
            UUID uuid,
            Kind kind,
            Map<String, String> properties,
            @Nullable String location,
            @JsonProperty("protected") boolean isProtected,
            Set<Privilege> privileges,
            Set<Privilege> restricted) {}

    public record Item(Name id, String name, Kind kind) {}

    @GET
    public Description describe(@RestPath Name id) {
        Permit permit = caller.admitUnderRules(Action.DESCRIBE, id);
        Entry entry = permit.entry();
        return new Description(
                id,
                id.parts(),
                entry.id(),
                entry.kind(),
                entry.properties(),
                permit.isRestricted() ? null : entry.location(),
                entry.isProtected(),
                permit.held(),
                permit.heldUnderRules());
    }

    @GET
    @Path("children")
    public Page<Item> children(
            @RestPath Name id, @RestQuery @Nullable String after, @RestQuery @DefaultValue("100") int limit) {
        Permit permit = caller.admit(Action.LIST, id);
        return Page.of(
                limit,
                count -> catalog.list(permit, EnumSet.allOf(Kind.class), after, count).stream()
                        .map(child -> new Item(id.child(child.name()), child.name(), child.kind()))
                        .toList(),
                Item::name);
    }

    @PUT
    @Path("protection")
    public void protect(@RestPath Name id) {
        drops.protect(caller.admit(Action.ALTER, id), true);
    }

    @DELETE
    @Path("protection")
    public void unprotect(@RestPath Name id) {
        drops.protect(caller.admit(Action.ALTER, id), false);
    }
}
