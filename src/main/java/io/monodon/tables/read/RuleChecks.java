package io.monodon.tables.read;

import io.monodon.access.Grants;
import io.monodon.access.Permit;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergRules;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceRules;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import jakarta.inject.Singleton;

/// Tells whoever grants a rule, or asks about one, whether it fits its table.
@Singleton
public record RuleChecks(LanceTables lance, IcebergTables iceberg) implements Grants.Fit {
    /// A rule on a namespace, or on a table that has no columns yet, is fitted only when it is used.
    @Override
    public void check(Permit permit, RowRule rule) {
        if (permit.entry().kind() == Kind.ICEBERG_TABLE) {
            Restriction.checkFits(
                    rule, IcebergRules.current(iceberg.open(permit).table()));
        } else if (permit.entry().kind() == Kind.LANCE_TABLE) {
            OpenTable table = lance.open(permit, null);
            if (!table.isOnlyDeclared()) {
                Restriction.checkFits(rule, LanceRules.current(table.dataset()));
            }
        }
    }
}
