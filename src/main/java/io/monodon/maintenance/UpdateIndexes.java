package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.IndexCatchUp;
import io.monodon.lance.dataset.Indexes;
import io.monodon.tables.lance.IndexJob;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;

@Singleton
final class UpdateIndexes extends IndexHandler {
    UpdateIndexes(Gatekeeper gatekeeper, LanceTables tables) {
        super(gatekeeper, tables);
    }

    @Override
    public String kind() {
        return IndexJob.CATCH_UP;
    }

    @Override
    void run(Dataset dataset, IndexJob spec, Execution execution, Indexes.Watcher watcher) {
        IndexCatchUp.run(dataset, spec.everyRow(), execution, watcher);
    }
}
