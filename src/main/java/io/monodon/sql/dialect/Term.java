package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.jspecify.annotations.Nullable;

/// A translated expression.
///
/// @param sql in DuckDB's dialect, and safe to use as an operand
/// @param type as the view's engine has it, but that a decimal may have more precision
/// @param literal the value of a string or a whole number that the view spells out
record Term(String sql, Type type, @Nullable String literal) {
    /// Some translations repeat an operand, so nesting could double the text at each level.
    static final int LONGEST = 1 << 20;

    Term {
        refuseIf(sql.length() > LONGEST, "an expression too large to translate");
    }

    Term(String sql, Type type) {
        this(sql, type, null);
    }

    @FormatMethod
    static Term of(Type type, @FormatString String format, Object... operands) {
        return new Term(format.formatted(operands), type);
    }

    /// For what DuckDB would give another type.
    @FormatMethod
    static Term cast(Type type, @FormatString String format, Object... operands) {
        return of(type, "CAST(%s AS %s)", format.formatted(operands), Coercions.nameOf(type));
    }

    boolean is(TypeID id) {
        return type.typeId() == id;
    }

    /// The value of a whole number that is spelled out and is not negative, or else -1.
    int count() {
        return literal != null && is(TypeID.INTEGER) ? Integer.parseInt(literal) : -1;
    }

    @Override
    public String toString() {
        return sql;
    }
}
