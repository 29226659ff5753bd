package io.monodon.sql.write;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.iceberg.ToIceberg;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.IcebergViews;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.iceberg.IcebergCreation;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.iceberg.ViewWarehouse;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.requests.ImmutableCreateViewRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewVersion;

/// Runs CREATE VIEW, which makes an Iceberg view.
@Singleton
record NewViews(Gatekeeper gatekeeper, IcebergCreation creation, IcebergCommits commits, IcebergTables tables) {
    /// In an update, the schema or version that it has just added.
    private static final int LAST_ADDED = -1;

    /// Reads what follows the view's name.
    void create(Creation view, Cursor statement, Session session) {
        List<String> names = statement.names();
        statement.expect("AS");
        String written = statement.definition();
        Permit permit = view.admit(gatekeeper, session);
        if (view.isDone(permit)) {
            return;
        }
        boolean replaces = view.replaces() && permit.find(Kind.ICEBERG_VIEW).isPresent();
        if (!replaces) {
            permit.checkFree(Kind.ICEBERG_VIEW);
        }
        // A star stands for the columns that it has now, wherever they come to be.
        List<String> starred = hasStar(new Tokens(statement.text()))
                ? session.plan(statement.text()).names()
                : List.of();
        UnaryOperator<SqlText> named = query -> {
            SqlText fixed = starred.isEmpty()
                    ? query
                    : SqlText.join("SELECT ", Cursor.list(starred.stream().map(Tokens::quote)), " FROM (", query, ")");
            return names.isEmpty() ? fixed : Creation.renamed(fixed, names);
        };
        Plan plan = session.plan(named.apply(statement.text()));
        if (plan.readsView(view.name())) {
            throw ErrorCode.INVALID_INPUT.error("A view cannot be made from itself, or from a view of it");
        }
        Schema schema = ToIceberg.struct(plan.schema()).asSchema();
        ViewVersion version = ImmutableViewVersion.builder()
                .versionId(1)
                .schemaId(replaces ? idOf(schema, permit) : schema.schemaId())
                .putSummary(ViewWarehouse.KEY, Name.ROOT.id())
                .timestampMillis(System.currentTimeMillis())
                .defaultNamespace(Namespace.of(
                        session.resolve(Name.of("table")).parent().parts().toArray(String[]::new)))
                .addRepresentations(ImmutableSQLViewRepresentation.builder()
                        .dialect(IcebergViews.DIALECT)
                        .sql(named.apply(session.withFullNames(SqlText.of(written)))
                                .toString())
                        .build())
                .build();
        if (replaces) {
            replace(permit, schema, version);
        } else {
            creation.createView(
                    session.caller(),
                    view.name().parent(),
                    ImmutableCreateViewRequest.builder()
                            .name(view.name().last())
                            .schema(schema)
                            .viewVersion(version)
                            .build());
        }
    }

    /// A query that begins with FROM has a star that is not written.
    private static boolean hasStar(Tokens query) {
        return query.find(query.all(), "SELECT") == query.size()
                || IntStream.range(0, query.size())
                        .anyMatch(i -> query.are(i, "COLUMNS", "(") || (query.are(i, "*") && !query.are(i - 1, "(")));
    }

    /// Iceberg does not add a schema that the view has had before.
    private int idOf(Schema schema, Permit view) {
        return tables.view(view).schemas().stream()
                .filter(schema::sameSchema)
                .map(Schema::schemaId)
                .findFirst()
                .orElse(LAST_ADDED);
    }

    private void replace(Permit view, Schema schema, ViewVersion version) {
        List<MetadataUpdate> updates = List.of(
                new MetadataUpdate.AddSchema(schema),
                new MetadataUpdate.AddViewVersion(version),
                new MetadataUpdate.SetCurrentViewVersion(LAST_ADDED));
        try {
            commits.commit(view.caller(), Kind.ICEBERG_VIEW, view.name(), new UpdateTableRequest(List.of(), updates));
        } catch (IllegalStateException e) {
            // The view has another engine's dialect, which would be lost.
            throw ErrorCode.INVALID_STATE.error(String.valueOf(e.getMessage()), e);
        }
    }
}
