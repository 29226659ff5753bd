package io.monodon.sql.write;

import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.catalog.ByteQuotas;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.AddressedEdits;
import io.monodon.lance.dataset.edit.ChangedRows;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Session;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/// Applies statements to the main branch of a Lance table.
@Singleton
record LanceWrites(LanceTables tables, ByteQuotas quotas) {
    long insert(Permit permit, Insert insert, Consumer<Plan> copies, Session session) {
        Dataset table = tables.open(permit, null).dataset();
        Plan plan = session.plan(
                insert.query(TargetColumns.of(table.outlineOf(table.latest()).schema()), session));
        try (BatchStream rows = plan.rows()) {
            copies.accept(plan);
            return Appends.run(table, quotas.watch(permit, rows), session.execution())
                    .rowCount();
        }
    }

    /// The query runs in the table's turn, so that this server's other writers cannot spoil it.
    long change(Permit permit, RowStatement statement, Consumer<Plan> copies, Session session) {
        Dataset table = tables.open(permit, null).dataset();
        ChangedRows changed = AddressedEdits.run(table, session.execution(), (read, edits) -> {
            ChangeQuery query = statement.query().apply(TargetColumns.of(read.schema()));
            Plan plan = session.plan(query.sql());
            RowWrites.checkRead(plan, permit, read.version());
            try (var changes = new Changes(
                    query, query.setsValues() ? quotas.watch(permit, plan.rows()) : plan.rows(), session.execution())) {
                if (query.setsValues()) {
                    copies.accept(plan);
                }
                while (changes.next(part -> apply(part, edits))) {
                    session.execution().cancellation().checkNow();
                }
            }
        });
        return changed.inserted() + changed.updated() + changed.deleted();
    }

    private static void apply(Changes.Part part, AddressedEdits edits) {
        if (part.verb() == ChangeQuery.Verb.INSERT) {
            edits.insert(part.values());
            return;
        }
        long[] addresses = IntStream.of(part.rows())
                .mapToLong(part.places().getFirst()::integer)
                .toArray();
        if (part.verb() == ChangeQuery.Verb.DELETE) {
            edits.delete(addresses);
        } else {
            edits.update(addresses, part.values());
        }
    }
}
