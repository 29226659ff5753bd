package io.monodon.api.iceberg;

import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.iceberg.IcebergEntries;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.ViewWarehouse;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jboss.resteasy.reactive.RestResponse;

/// The routes that tables and views have in common.
record EntryRoutes(Kind kind, Replies replies, IcebergEntries entries, IcebergCommits commits) {
    RestResponse<byte[]> list(Call call) {
        return replies.read(
                call,
                caller -> Listing.of(
                                call.request(),
                                (after, limit) -> entries.list(caller, kind, call.namespaceName(), after, limit))
                        .asIdentifiers(call.levels()));
    }

    RestResponse<byte[]> exists(Call call) {
        return replies.read(call, caller -> {
            entries.checkExists(caller, kind, call.name());
            return Reply.NO_CONTENT;
        });
    }

    RestResponse<byte[]> commit(Call call, byte[] body) {
        return replies.change(
                call,
                body,
                caller -> {
                    var request = new ViewWarehouse(call.warehouse())
                            .noteIn(IcebergJson.read(body, UpdateTableRequest.class));
                    return Reply.loaded(commits.commit(caller, kind, call.name(), request));
                },
                caller -> Reply.loaded(entries.load(caller, kind, call.name(), false)));
    }

    RestResponse<byte[]> rename(Call call, byte[] body) {
        return replies.change(call, body, caller -> {
            var rename = IcebergJson.read(body, RenameTableRequest.class);
            entries.rename(caller, kind, call.nameOf(rename.source()), call.nameOf(rename.destination()));
            return Reply.NO_CONTENT;
        });
    }
}
