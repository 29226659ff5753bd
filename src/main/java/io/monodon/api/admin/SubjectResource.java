package io.monodon.api.admin;

import io.monodon.access.ApiKeys;
import io.monodon.access.CurrentCaller;
import io.monodon.access.Subjects;
import io.monodon.model.Subject;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.Objects;
import java.util.UUID;
import org.jboss.resteasy.reactive.Cache;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Services, users, groups and roles, with their keys and members.
@Path("/api/v1")
@RunOnVirtualThread
public final class SubjectResource {
    private static final String SUBJECT = "subjects/{subject}";

    private final CurrentCaller caller;
    private final Subjects subjects;
    private final ApiKeys keys;

    SubjectResource(CurrentCaller caller, Subjects subjects, ApiKeys keys) {
        this.caller = caller;
        this.subjects = subjects;
        this.keys = keys;
    }

    public record NewKey(@Nullable String note, @Nullable String expires) {}

    @GET
    @Path("me")
    public Subjects.Me me() {
        return subjects.me(caller.get());
    }

    @GET
    @Path("subjects")
    public Page<Subjects.Listed> list(
            @RestQuery @Nullable String type,
            @RestQuery @Nullable Subject role,
            @RestQuery @DefaultValue("") String after,
            @RestQuery @DefaultValue("100") int limit) {
        Subject.Type wanted =
                type == null ? null : Subject.fromString(type + ":any").type();
        return Page.of(
                limit, count -> subjects.list(caller.get(), wanted, role, after, count), Subjects.Listed::subject);
    }

    @PUT
    @Path(SUBJECT)
    public void create(@RestPath Subject subject) {
        subjects.create(caller.get(), subject);
    }

    @DELETE
    @Path(SUBJECT)
    public void delete(@RestPath Subject subject) {
        subjects.delete(caller.get(), subject);
    }

    @PUT
    @Path(SUBJECT + "/roles/{role}")
    public void join(@RestPath Subject subject, @RestPath Subject role) {
        subjects.join(caller.get(), subject, role);
    }

    @DELETE
    @Path(SUBJECT + "/roles/{role}")
    public void leave(@RestPath Subject subject, @RestPath Subject role) {
        subjects.leave(caller.get(), subject, role);
    }

    @GET
    @Path(SUBJECT + "/keys")
    public Page<ApiKeys.Key> keys(@RestPath Subject subject) {
        return new Page<>(keys.list(caller.get(), subject), null);
    }

    @POST
    @Path(SUBJECT + "/keys")
    @Cache(noStore = true)
    public ApiKeys.Key createKey(@RestPath Subject subject, @Nullable NewKey body) {
        NewKey key = Objects.requireNonNullElse(body, new NewKey(null, null));
        return keys.create(
                caller.get(),
                subject,
                Objects.requireNonNullElse(key.note(), ""),
                Parameters.time("expires", key.expires()));
    }

    @DELETE
    @Path(SUBJECT + "/keys/{key}")
    public void revokeKey(@RestPath Subject subject, @RestPath UUID key) {
        keys.revoke(caller.get(), subject, key);
    }
}
