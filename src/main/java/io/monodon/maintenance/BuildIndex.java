package io.monodon.maintenance;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Indexes;
import io.monodon.tables.lance.IndexJob;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;

@Singleton
final class BuildIndex extends IndexHandler {
    BuildIndex(Gatekeeper gatekeeper, LanceTables tables) {
        super(gatekeeper, tables);
    }

    @Override
    public String kind() {
        return IndexJob.CREATE;
    }

    @Override
    void run(Dataset dataset, IndexJob spec, Execution execution, Indexes.Watcher watcher) {
        Indexes.create(dataset, requireNonNull(spec.request()), execution, watcher);
    }
}
