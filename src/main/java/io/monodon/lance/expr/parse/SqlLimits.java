package io.monodon.lance.expr.parse;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;

/// What one expression may hold.
public final class SqlLimits {
    /// The most characters in an expression.
    public static final int MAX_LENGTH = 32 << 20;

    /// The most words, numbers, strings and symbols in an expression.
    public static final int MAX_TOKENS = 4_000_000;

    /// The deepest nesting of an expression. A chain of `AND` or of `OR` is one level.
    public static final int MAX_DEPTH = 200;

    /// The most items in one list, such as that of `IN`.
    public static final int MAX_ITEMS = 1_000_000;

    /// The most operators and function calls in an expression.
    public static final int MAX_OPERATIONS = 100_000;

    private SqlLimits() {}

    public static MonodonException exceeded(int limit, String what) {
        return ErrorCode.LIMIT_EXCEEDED.error("The expression passes the limit of " + limit + " " + what);
    }
}
