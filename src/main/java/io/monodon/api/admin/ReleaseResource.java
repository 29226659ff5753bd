package io.monodon.api.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.access.CurrentCaller;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.releases.JointCommits;
import io.monodon.releases.Release;
import io.monodon.releases.Releases;
import io.monodon.tables.iceberg.IcebergJson;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Releases, and commits across formats.
@Path("/api/v1")
@RunOnVirtualThread
public final class ReleaseResource {
    private final CurrentCaller caller;
    private final Releases releases;
    private final JointCommits commits;

    ReleaseResource(CurrentCaller caller, Releases releases, JointCommits commits) {
        this.caller = caller;
        this.releases = releases;
        this.commits = commits;
    }

    public record NewRelease(String name, @Nullable String note, List<Releases.Wanted> tables) {}

    /// Either an upload to a Lance table, or an Iceberg commit in the form of Iceberg's own route.
    public record Change(
            Name id, @Nullable UUID uploadId, @Nullable JsonNode iceberg) {}

    public record Commit(List<Change> changes) {}

    public record Committed(Map<String, Long> versions) {}

    @POST
    @Path("releases")
    public Release create(@Nullable NewRelease body) {
        NewRelease release = AdminJson.given(body);
        return releases.create(
                caller.get(), release.name(), Objects.requireNonNullElse(release.note(), ""), release.tables());
    }

    @GET
    @Path("releases")
    public Page<Release> list(
            @RestQuery @Nullable Name table,
            @RestQuery @DefaultValue("") String after,
            @RestQuery @DefaultValue("100") int limit) {
        return Page.of(limit, count -> releases.list(caller.get(), table, after, count), Release::name);
    }

    @GET
    @Path("releases/{name}")
    public Release describe(@RestPath String name) {
        return releases.describe(caller.get(), name);
    }

    @DELETE
    @Path("releases/{name}")
    public void delete(@RestPath String name) {
        releases.delete(caller.get(), name);
    }

    @POST
    @Path("commit")
    public Committed commit(@Nullable Commit body) {
        var lance = new HashMap<Name, UUID>();
        var iceberg = new HashMap<Name, List<UpdateTableRequest>>();
        for (Change change : AdminJson.given(body).changes()) {
            boolean updates = change.iceberg() != null && !change.iceberg().isNull();
            if (updates == (change.uploadId() != null)
                    || lance.containsKey(change.id())
                    || iceberg.containsKey(change.id())) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Name " + change.id().id() + " once, with either 'upload_id' or 'iceberg'");
            }
            if (change.uploadId() != null) {
                lance.put(change.id(), change.uploadId());
            } else {
                iceberg.put(
                        change.id(),
                        List.of(IcebergJson.read(
                                IcebergJson.bytes(requireNonNull(change.iceberg())), UpdateTableRequest.class)));
            }
        }
        try {
            return new Committed(commits.commit(caller.get(), lance, iceberg).entrySet().stream()
                    .collect(Collectors.toMap(entry -> entry.getKey().id(), Map.Entry::getValue)));
        } catch (CommitFailedException e) {
            throw ErrorCode.CONFLICT.error(String.valueOf(e.getMessage()), e);
        } catch (ValidationException | IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error(String.valueOf(e.getMessage()), e);
        }
    }
}
