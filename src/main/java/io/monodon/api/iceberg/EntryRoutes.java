package io.monodon.api.iceberg;

import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.iceberg.IcebergEntries;
import io.monodon.tables.iceberg.IcebergJson;
import io.vertx.ext.web.RoutingContext;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jboss.resteasy.reactive.RestResponse;

/// The routes that tables and views have in common.
final class EntryRoutes {
    private final Kind kind;
    private final Replies replies;
    private final IcebergEntries entries;
    private final IcebergCommits commits;

    EntryRoutes(Kind kind, Replies replies, IcebergEntries entries, IcebergCommits commits) {
        this.kind = kind;
        this.replies = replies;
        this.entries = entries;
        this.commits = commits;
    }

    RestResponse<byte[]> list(RoutingContext request, String prefix, String namespace) {
        return replies.read(
                request,
                caller -> Listing.of(
                                request,
                                (after, limit) ->
                                        entries.list(caller, kind, Names.namespace(prefix, namespace), after, limit))
                        .asIdentifiers(namespace));
    }

    RestResponse<byte[]> exists(RoutingContext request, String prefix, String namespace, String name) {
        return replies.read(request, caller -> {
            entries.checkExists(caller, kind, Names.entry(prefix, namespace, name));
            return Reply.NO_CONTENT;
        });
    }

    RestResponse<byte[]> commit(RoutingContext request, String prefix, String namespace, String name, byte[] body) {
        return replies.change(
                request,
                body,
                caller -> Reply.loaded(commits.commit(
                        caller,
                        kind,
                        Names.entry(prefix, namespace, name),
                        IcebergJson.read(body, UpdateTableRequest.class))),
                caller -> Reply.loaded(entries.load(caller, kind, Names.entry(prefix, namespace, name), false)));
    }

    RestResponse<byte[]> rename(RoutingContext request, String prefix, byte[] body) {
        return replies.change(request, body, caller -> {
            var rename = IcebergJson.read(body, RenameTableRequest.class);
            entries.rename(
                    caller, kind, Names.entry(prefix, rename.source()), Names.entry(prefix, rename.destination()));
            return Reply.NO_CONTENT;
        });
    }
}
