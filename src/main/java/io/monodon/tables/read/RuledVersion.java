package io.monodon.tables.read;

import io.monodon.base.ErrorCode;
import io.monodon.derive.diff.ColumnChange;
import io.monodon.derive.diff.ColumnMatch;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.rules.Restriction;
import org.jspecify.annotations.Nullable;

/// All of a version's rows, with the caller's rules beside them, for work that applies those itself.
record RuledVersion(SourceVersion rows, @Nullable Restriction rules) {
    static RuledVersion of(TableSnapshot snapshot) {
        return snapshot instanceof LanceSnapshot lance ? lance.stored() : ((IcebergSnapshot) snapshot).stored();
    }

    boolean shows(String column) {
        return rules == null || rules.shows(column);
    }

    boolean isClear(String column) {
        return rules == null || rules.isClear(column);
    }

    /// A diff tests the rows of both versions by the rules of the one after, so fails unless they mean the same here.
    void checkSameRules(RuledVersion after, ColumnMatch columns) {
        if (rules != null && after.rules != null && (!rules.hasRulesOf(after.rules) || readsReplaced(rules, columns))) {
            throw ErrorCode.FORBIDDEN.error(
                    "The rule of your grant does not fit both versions alike, so their changes are not given");
        }
    }

    private static boolean readsReplaced(Restriction rules, ColumnMatch columns) {
        return columns.changes().stream()
                .filter(column -> column.change() == ColumnChange.Change.REPLACED)
                .anyMatch(column -> Expr.columnNames(rules.filter()).anyMatch(column.name()::equals));
    }
}
