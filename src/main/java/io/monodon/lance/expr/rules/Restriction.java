package io.monodon.lance.expr.rules;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// What a caller's rules together leave of one version of a table.
///
/// A row is there if any rule keeps it. Each of its values is decided by the rules that keep that row: it is clear if
/// one of them shows it so, or else masked by the first that masks it, or else null. So two rules never show more
/// than one of them would.
public final class Restriction {
    private final List<BoundRule> rules;
    private final @Nullable Expr filter;
    private final Schema schema;

    private Restriction(List<BoundRule> rules, RuledTable table) {
        this.rules = rules;
        List<Expr> filters =
                rules.stream().flatMap(rule -> Stream.ofNullable(rule.filter())).toList();
        filter = filters.size() < rules.size() ? null : Terms.join(false, filters);
        schema = new Schema(table.schema().getFields().stream()
                .filter(field -> shows(field.getName()))
                .map(field -> isClear(field.getName()) ? field : Fields.withNullability(field, true))
                .toList());
    }

    /// A rule that does not fit the version, or the table as it is now, grants nothing. Fails with `FORBIDDEN` if none
    /// is left.
    public static Restriction of(List<RowRule> rules, RuledTable version, RuledTable current) {
        var fitting = new ArrayList<BoundRule>();
        for (RowRule rule : rules) {
            try {
                fitting.add(bind(rule, version, current));
            } catch (MonodonException _) {
                // Its cause could name a hidden column. An administrator can ask for it.
            }
        }
        if (fitting.isEmpty()) {
            throw ErrorCode.FORBIDDEN.error(
                    "The rule of your grant does not fit the columns of this version of the table, so it grants nothing");
        }
        return new Restriction(fitting, version);
    }

    private static BoundRule bind(RowRule rule, RuledTable version, RuledTable current) {
        BoundRule bound = BoundRule.of(rule, version);
        if (!version.equals(current)) {
            bound.checkNames(version, BoundRule.of(rule, current), current);
        }
        return bound;
    }

    /// Fails, with the cause, unless a rule fits a table.
    public static void checkFits(RowRule rule, RuledTable table) {
        var _ = BoundRule.of(rule, table);
    }

    /// The columns that are left, in the table's order.
    public Schema schema() {
        return schema;
    }

    public boolean shows(String column) {
        return rules.stream().anyMatch(rule -> rule.shows(column));
    }

    /// Whether every row that is left has its own value there.
    public boolean isClear(String column) {
        return holdsInEveryRow(rule -> rule.clear().contains(column));
    }

    boolean holdsInEveryRow(Predicate<BoundRule> test) {
        return rules.stream().allMatch(test)
                || rules.stream().anyMatch(rule -> rule.filter() == null && test.test(rule));
    }

    public boolean isMasked(String column) {
        return shows(column) && !isClear(column);
    }

    /// Whether the same rules fit another version.
    public boolean hasRulesOf(Restriction other) {
        return rules.stream()
                .map(BoundRule::rule)
                .toList()
                .equals(other.rules.stream().map(BoundRule::rule).toList());
    }

    /// Over the stored columns; null for all rows.
    public @Nullable Expr filter() {
        return filter;
    }

    /// The texts of the filters, unless they can keep other rows the next time.
    public Optional<List<String>> steadyFilters() {
        List<String> texts = rules.stream()
                .flatMap(rule -> Stream.ofNullable(rule.rule().filter()))
                .toList();
        return texts.stream().allMatch(Formula::isSteady) ? Optional.of(texts) : Optional.empty();
    }

    /// Those of some stored rows that are left.
    public BitSet keeps(Input stored) {
        return filter == null ? stored.complement(new BitSet()) : applying(() -> stored.matches(filter));
    }

    /// Runs a rule's expressions. What they say of a failure could quote a hidden value.
    public static <T> T applying(Supplier<T> work) {
        try {
            return work.get();
        } catch (MonodonException e) {
            throw e.code() == ErrorCode.INVALID_INPUT || e.code() == ErrorCode.LIMIT_EXCEEDED
                    ? ErrorCode.FORBIDDEN.error("The rule of your grant fails on some of the table's values")
                    : e;
        }
    }

    /// The stored columns from which [#show] makes a masked one.
    public Set<String> inputsOf(String column) {
        var inputs = new HashSet<String>();
        for (BoundRule rule : rules) {
            if (rule.shows(column)) {
                Expr.columnNames(rule.masks().get(column)).forEach(inputs::add);
                Expr.columnNames(rules.size() == 1 ? null : rule.filter()).forEach(inputs::add);
            }
            if (rule.clear().contains(column)) {
                inputs.add(column);
            }
        }
        return inputs;
    }

    /// A masked column's values for some stored rows.
    ///
    /// @param hidden the rows that are not left, which come out as null
    public FieldVector show(Field column, Input stored, BitSet hidden, BufferAllocator allocator) {
        String name = column.getName();
        var settled = (BitSet) hidden.clone();
        var sources = new int[stored.count()];
        Arrays.fill(sources, Picks.NULLS);
        try (var made = new Batch(new ArrayList<>(), 0)) {
            for (BoundRule rule : showing(name)) {
                Expr test = rules.size() == 1 ? null : rule.filter();
                BitSet rows = test == null
                        ? stored.complement(settled)
                        : applying(() -> stored.skipping(settled).matches(test));
                Expr value = rule.masks().getOrDefault(name, new Expr.Column(column));
                if (!rows.isEmpty() && !(value instanceof Expr.Constant constant && constant.value() == null)) {
                    rows.stream().forEach(row -> sources[row] = made.columns().size());
                    made.columns()
                            .add(applying(() ->
                                    stored.skipping(stored.complement(rows)).vector(value, column, allocator)));
                }
                settled.or(rows);
            }
            var picks = new Picks();
            for (int row = 0; row < sources.length; row++) {
                picks.add(sources[row], row, 1);
            }
            return Vectors.gather(column, made.columns(), picks, allocator);
        }
    }

    /// Those that show it clear come first.
    private List<BoundRule> showing(String column) {
        return rules.stream()
                .filter(rule -> rule.shows(column))
                .sorted(Comparator.comparing(rule -> !rule.clear().contains(column)))
                .toList();
    }

    /// The columns that a caller could set so as to uncover or to probe a hidden value: those that a mask reads, and
    /// those of a filter that decides between rules or also reads something hidden.
    Set<String> deciding(RuledTable table) {
        boolean hides = !table.names().values().stream().allMatch(this::isClear);
        var columns = new HashSet<String>();
        for (BoundRule rule : rules) {
            rule.maskInputs().forEach(columns::add);
            if (hides && (rules.size() > 1 || !rule.filterInputs().allMatch(this::isClear))) {
                rule.filterInputs().forEach(columns::add);
            }
        }
        return columns;
    }
}
