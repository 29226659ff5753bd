package io.monodon.sql.text;

/// A word, literal or symbol of a statement.
///
/// @param value without its quotes; a parameter's number or name, which is empty for `?`
public record Token(Type type, String value, int start, int end) {
    public enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        /// `E'…'` and the like, whose `value` is as it was written.
        CODED_STRING,
        NUMBER,
        PARAMETER,
        SYMBOL,
        END
    }

    /// Whether it is this keyword or symbol.
    public boolean is(String text) {
        return (type == Type.WORD || type == Type.SYMBOL) && value.equalsIgnoreCase(text);
    }

    public boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }
}
