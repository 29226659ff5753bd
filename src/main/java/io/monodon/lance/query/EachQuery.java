package io.monodon.lance.query;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Runs the operators above a search once for each of its queries, so that a limit or an order applies to each.
final class EachQuery extends RowSource {
    private final RowSource search;
    private final UnaryOperator<RowSource> operators;
    private @Nullable Hits waiting;
    private RowSource current;

    EachQuery(RowSource search, UnaryOperator<RowSource> operators) {
        super(List.of(search));
        this.search = search;
        this.operators = operators;
        current = operators.apply(new OneQuery());
    }

    @Override
    @Nullable
    Hits produce() {
        Hits hits = current.next();
        while (hits == null && (waiting = search.next()) != null) {
            current.close();
            current = operators.apply(new OneQuery());
            hits = current.next();
        }
        return hits;
    }

    @Override
    String describe() {
        return "EachQuery";
    }

    /// The operators of the latest query stand for those of all.
    @Override
    List<RowSource> inputs() {
        return List.of(current);
    }

    @Override
    public void close() {
        current.close();
        super.close();
    }

    private final class OneQuery extends RowSource {
        OneQuery() {
            super(List.of());
        }

        @Override
        @Nullable
        Hits produce() {
            Hits hits = waiting;
            waiting = null;
            return hits;
        }

        @Override
        String describe() {
            return "Nearest";
        }

        @Override
        List<RowSource> inputs() {
            return List.of(search);
        }
    }
}
