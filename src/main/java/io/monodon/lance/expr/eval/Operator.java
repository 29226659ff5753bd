package io.monodon.lance.expr.eval;

/// A comparison, as the set of orderings that satisfy it.
public enum Operator {
    LESS("<", 0b001),
    EQUAL("=", 0b010),
    LESS_OR_EQUAL("<=", 0b011),
    GREATER(">", 0b100),
    NOT_EQUAL("<>", 0b101),
    GREATER_OR_EQUAL(">=", 0b110);

    private final String symbol;
    private final int orderings;

    Operator(String symbol, int orderings) {
        this.symbol = symbol;
        this.orderings = orderings;
    }

    public String symbol() {
        return symbol;
    }

    /// 1 if the comparison holds for an ordering of -1, 0 or 1, and otherwise 0.
    long holds(int ordering) {
        return orderings >> (ordering + 1) & 1;
    }

    /// The operator that says the same with its sides swapped.
    public Operator mirror() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            case EQUAL, NOT_EQUAL -> this;
        };
    }
}
