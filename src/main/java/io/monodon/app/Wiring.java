package io.monodon.app;

import io.monodon.access.Authenticator;
import io.monodon.access.IdentityProvider;
import io.monodon.base.Heap;
import io.monodon.base.MemoryBudget;
import io.monodon.catalog.events.EventSettings;
import io.monodon.db.Database;
import io.monodon.db.QueryLogRows;
import io.monodon.db.SecretFile;
import io.monodon.derive.view.Origins;
import io.monodon.jobs.Activity;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.JobRunner;
import io.monodon.lance.dataset.Engine;
import io.monodon.limits.TokenLimits;
import io.monodon.model.Periods;
import io.monodon.models.EmbeddingModels;
import io.monodon.querylog.QueryLog;
import io.monodon.sql.pool.SqlWorkers;
import io.monodon.sql.query.CatalogNames;
import io.monodon.storage.RangeCache;
import io.monodon.storage.roots.Providers;
import io.monodon.storage.roots.StorageRoots;
import io.quarkus.arc.All;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// Makes the beans that depend on settings.
@Singleton
final class Wiring {
    @Produces
    @Singleton
    MemoryBudget memoryBudget() {
        var budget = new MemoryBudget(Settings.memoryBytes());
        Heap.whenTight(budget::shed);
        return budget;
    }

    @Produces
    @Singleton
    Engine engine(MemoryBudget memory) {
        return new Engine(memory.cacheBytes() / 2);
    }

    @Produces
    @Singleton
    JobRunner jobRunner(JobQueue queue, Activity activity, MemoryBudget memory, @All List<JobHandler> handlers) {
        return new JobRunner(queue, activity, memory, handlers);
    }

    @Produces
    @Singleton
    Authenticator authenticator(Database database, IdentityProvider provider) throws IOException {
        Optional<String> key = Settings.adminKey();
        return new Authenticator(
                key.isPresent() ? key.get() : SecretFile.readOrCreate(Settings.adminKeyFile(Settings.dataDir())),
                database,
                provider);
    }

    @Produces
    @Singleton
    StorageRoots storageRoots(MemoryBudget memory) {
        var cache = new RangeCache(memory.cacheBytes() / 8 * 3);
        return new StorageRoots(Providers.openRoots(System.getenv(), Settings.dataDir(), cache), Settings.dataDir());
    }

    @Produces
    @Singleton
    @io.quarkus.runtime.Startup
    SqlWorkers sqlWorkers(MemoryBudget memory) throws IOException {
        return new SqlWorkers(Settings.sqlLimits(memory), memory, Settings.cacheDir(Settings.dataDir()));
    }

    void stop(@Disposes SqlWorkers workers) {
        workers.close();
    }

    @Produces
    @Singleton
    Periods periods() {
        return Settings.periods();
    }

    @Produces
    @Singleton
    EventSettings eventSettings() {
        return Settings.events();
    }

    @Produces
    @Singleton
    QueryLog queryLog(QueryLogRows rows) {
        return new QueryLog(rows, Settings.queryLogRetention());
    }

    @Produces
    @Singleton
    CatalogNames catalogNames() {
        return new CatalogNames(
                List.of(Settings.text("CATALOG_NAMES").orElse("monodon").split("\\s*,\\s*")));
    }

    @Produces
    @Singleton
    Origins origins() {
        return new Origins();
    }

    @Produces
    @Singleton
    EmbeddingModels embeddingModels(TokenLimits tokens) {
        return new EmbeddingModels(System.getenv(), tokens);
    }
}
