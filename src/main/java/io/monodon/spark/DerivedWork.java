package io.monodon.spark;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.client.Client;
import io.monodon.derive.column.Backfill;
import io.monodon.derive.column.FillTask;
import io.monodon.derive.column.Report;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.view.Origins;
import io.monodon.derive.view.Refresh;
import io.monodon.derive.view.RefreshOrder;
import io.monodon.derive.view.ViewTask;
import io.monodon.derive.view.ViewWork;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModels;
import java.io.Serializable;
import java.util.HashSet;

/// Backfills and view refreshes. The driver plans and commits as the server does, and then tells it what came of that.
final class DerivedWork {
    /// The server's endpoints and their keys stay with the server, so each process has those of its own environment.
    private static final EmbeddingModels MODELS = new EmbeddingModels(System.getenv());

    private DerivedWork() {}

    /// Opens one version of a view's source, in any process.
    interface Source extends Serializable {
        SourceVersion open();
    }

    static Backfill.Result backfill(RemoteTable table) {
        var cluster = new Cluster<FillTask, FillTask.Result>(
                table.folder(), (task, dataset, execution) -> task.run(dataset, MODELS, execution));
        try (Execution driver = LocalEngine.newExecution()) {
            var backfill = new Backfill(table.open(), cluster, new HashSet<>(), Progress.NONE, driver);
            if (!backfill.hasColumns()) {
                throw ErrorCode.INVALID_INPUT.error("Table " + table + " has no computed column");
            }
            Backfill.Result result = backfill.run();
            table.connection()
                    .post(
                            table.adminRoute("tables", "backfill/report"),
                            new Report<>(result, backfill.settled(), backfill.failures()));
            return result;
        }
    }

    static Refresh.Result refresh(RemoteTable view, boolean full) {
        RefreshOrder order = Client.JSON.convertValue(
                view.connection().get(view.adminRoute("materialized-views", "refresh/order")), RefreshOrder.class);
        if (!order.icebergFolders().isEmpty()) {
            checkIcebergRuntime(view);
            return refresh(view, order, IcebergSources.open(view.connection(), order), full);
        }
        RemoteTable source = RemoteTable.describe(view.connection(), new Name(order.source()))
                .table();
        source.checkReadable();
        TableFolder folder = source.folder();
        long version = folder.open().latest().version();
        return refresh(view, order, () -> new LanceVersion(folder.open().at(version)), full);
    }

    private static Refresh.Result refresh(RemoteTable view, RefreshOrder order, Source source, boolean full) {
        var cluster = new Cluster<ViewTask, ViewTask.Result>(
                view.folder(),
                (task, dataset, execution) -> task.run(source.open(), dataset, MODELS, _ -> {}, execution));
        try (Execution driver = LocalEngine.newExecution()) {
            Report<Refresh.Result> report = new ViewWork(
                            order.query(),
                            order.revision(),
                            source.open(),
                            view.open(),
                            new Origins(),
                            MODELS,
                            cluster,
                            Progress.NONE,
                            driver)
                    .run(order.settled(), full, order.first() ? Refresh.FIRST_PATIENCE : null);
            view.connection().post(view.adminRoute("materialized-views", "refresh/report"), report);
            return report.result();
        }
    }

    private static void checkIcebergRuntime(RemoteTable view) {
        if (DerivedWork.class.getResource("/org/apache/iceberg/rest/RESTCatalog.class") == null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "The source of " + view
                            + " is an Iceberg table, but Spark lacks Iceberg's runtime; give it the iceberg-spark-runtime jar in the same way as Monodon's");
        }
    }
}
