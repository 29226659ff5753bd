package io.monodon.lance.expr.rules;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.functions.ColumnNames;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/// What a caller may write to one version of a table.
///
/// @param rows the rows that they may touch and produce, and the columns that they may name
/// @param fixed columns that they may give to a new row, but not change
public record WriteRestriction(Restriction rows, Set<String> fixed) {
    /// @param reading all the rules under which the caller reads; none if they read the whole table
    public static WriteRestriction of(
            List<RowRule> writing, List<RowRule> reading, RuledTable version, RuledTable current) {
        return new WriteRestriction(
                Restriction.of(writing, version, current),
                reading.isEmpty()
                        ? Set.of()
                        : Restriction.of(reading, version, current).deciding(version));
    }

    /// Fails unless new rows may be given these columns.
    public void checkInsert(Collection<String> columns) {
        for (String column : columns) {
            if (!rows.shows(column)) {
                throw ColumnNames.notFound(column, rows.schema().getFields());
            }
            if (!rows.holdsInEveryRow(rule -> rule.shows(column))) {
                throw ErrorCode.FORBIDDEN.error("Only some of your grants cover column '" + column + "'; leave it out");
            }
        }
    }

    /// Fails unless these columns may be set in rows that exist. Writing back what was read would destroy the values
    /// behind a mask.
    public void checkUpdate(Collection<String> columns) {
        checkInsert(columns);
        for (String column : columns) {
            if (!rows.isClear(column)) {
                throw ErrorCode.FORBIDDEN.error("Column '" + column + "' is masked for you, so you cannot change it");
            }
            if (fixed.contains(column)) {
                throw ErrorCode.FORBIDDEN.error(
                        "Column '" + column + "' decides which values you see, so you cannot change it");
            }
        }
    }

    /// Fails unless all of some whole rows are the caller's.
    public void checkRows(Input stored) {
        if (rows.keeps(stored).cardinality() < stored.count()) {
            throw outside();
        }
    }

    public static MonodonException outside() {
        return ErrorCode.FORBIDDEN.error(
                "The write would touch or produce a row outside the filter of your grant; nothing was changed");
    }
}
