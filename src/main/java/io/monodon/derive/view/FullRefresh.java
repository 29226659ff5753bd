package io.monodon.derive.view;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.dataset.indexing.Swaps;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Replaces all of a view's rows with the result of its query, in one version. Those rows come from no one row of a
/// source, so their [Origins] hold only the fingerprints of the texts that they embed.
public final class FullRefresh {
    private final Dataset view;
    private final long revision;
    private final Origins origins;
    private final Progress progress;
    private final Execution execution;
    private final Snapshot read;
    private final Map<ModelIdentity, ReusingModel> models = new ConcurrentHashMap<>();

    /// Make it before the query opens its tables, so that it notices any refresh that has read newer ones.
    public FullRefresh(Dataset view, long revision, Origins origins, Progress progress, Execution execution) {
        this.view = view;
        this.revision = revision;
        this.origins = origins;
        this.progress = progress;
        this.execution = execution;
        read = view.latest(Long.MAX_VALUE);
    }

    /// The columns of a view whose query has these.
    public static Schema schema(Schema query, long revision) {
        return new Schema(
                Stream.concat(query.getFields().stream(), Stream.of(Origins.field(embeddings(query), revision)))
                        .toList());
    }

    private static List<Field> embeddings(Schema query) {
        return query.getFields().stream()
                .filter(field -> ModelIdentity.of(field)
                        .map(identity -> EmbeddingModels.vectors("", identity.dimension(), Map.of()))
                        .filter(vectors -> Types.same(vectors, field))
                        .isPresent())
                .toList();
    }

    /// What the query must embed with in place of a model, so that no text is embedded twice.
    public EmbeddingModel reusing(EmbeddingModel model) {
        return models.computeIfAbsent(model.identity(), _ -> {
            boolean trusted = ViewEdits.of(read) != ViewEdits.VALUES;
            return new ReusingModel(
                    model, view, trusted ? origins.vectors(read, null, execution) : List.of(), execution);
        });
    }

    /// Writes the rows, which it takes over, for [#commit].
    public StagedRows stage(BatchStream rows) {
        BatchStream marked = withOrigins(rows);
        try (BatchStream whole = Conform.to(ViewWork.withAdded(read, marked.schema()), marked, execution.allocator())) {
            return Overwrites.stage(view, whole, execution);
        }
    }

    public Refresh.Result commit(StagedRows staged, long sourceVersion) {
        Transaction overwrite = Transaction.newBuilder()
                .setOverwrite(staged.asOverwrite())
                .putProperties(ViewColumns.REFRESH, "full")
                .build();
        Snapshot made = Rollback.committing(
                () -> Swaps.run(view, latest -> checked(overwrite, latest), progress, execution),
                () -> FragmentWriter.discard(view.files(), staged.fragments()));
        models.values().forEach(ReusingModel::deleteSaved);
        return new Refresh.Result(
                Refresh.Mode.REBUILD, made.rowCount(), read.rowCount(), 0, sourceVersion, made.version());
    }

    private Transaction checked(Transaction overwrite, Snapshot latest) {
        var versions = new Versions(latest.files());
        if (!latest.schema().equals(read.schema())
                || LongStream.rangeClosed(read.version() + 1, latest.version())
                        .mapToObj(version -> versions.find(version).flatMap(versions::transaction))
                        .anyMatch(change -> change.map(ViewColumns::isRefresh).orElse(true))) {
            throw ErrorCode.CONFLICT.error(
                    "The view was changed during its refresh, perhaps by another; refresh it again");
        }
        return overwrite;
    }

    private BatchStream withOrigins(BatchStream rows) {
        List<Field> fields = rows.schema().getFields();
        List<Field> embeddings = embeddings(rows.schema());
        return Batches.map(rows, schema(rows.schema(), revision), batch -> {
            List<long[]> texts = embeddings.stream()
                    .map(field -> ModelIdentity.of(field)
                            .map(models::get)
                            .map(model -> model.textsOf(batch.column(fields.indexOf(field))))
                            .orElseGet(() -> new long[batch.rowCount()]))
                    .toList();
            return Batches.build(
                    fields.size() + 1,
                    batch.rowCount(),
                    i -> i < fields.size()
                            ? Vectors.share(batch.column(i), fields.get(i), execution.allocator())
                            : Origins.vector(0, new int[batch.rowCount()], texts, execution.allocator()));
        });
    }
}
