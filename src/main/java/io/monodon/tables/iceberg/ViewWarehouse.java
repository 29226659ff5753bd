package io.monodon.tables.iceberg;

import io.monodon.model.Name;
import java.util.HashMap;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.ImmutableCreateViewRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewVersion;

/// Notes in each version of a view which warehouse its maker had, since the names in its query begin there.
public record ViewWarehouse(Name warehouse) {
    /// In a version's summary, it has the warehouse's id.
    public static final String KEY = "monodon.warehouse";

    public ViewVersion noteIn(ViewVersion version) {
        var summary = new HashMap<>(version.summary());
        summary.put(KEY, warehouse.id());
        return ImmutableViewVersion.builder().from(version).summary(summary).build();
    }

    public CreateViewRequest noteIn(CreateViewRequest request) {
        return ImmutableCreateViewRequest.copyOf(request).withViewVersion(noteIn(request.viewVersion()));
    }

    public UpdateTableRequest noteIn(UpdateTableRequest request) {
        return new UpdateTableRequest(
                request.requirements(),
                request.updates().stream()
                        .map(update -> update instanceof MetadataUpdate.AddViewVersion added
                                ? new MetadataUpdate.AddViewVersion(noteIn(added.viewVersion()))
                                : update)
                        .toList());
    }
}
