package io.monodon.sql.worker;

/// DuckDB's numbers for its logical types.
final class TypeIds {
    static final int ANY = 3;
    static final int BOOLEAN = 10;
    static final int DATE = 15;
    static final int TIMESTAMP_S = 17;
    static final int TIMESTAMP_NS = 20;
    static final int DECIMAL = 21;
    static final int FLOAT = 22;
    static final int DOUBLE = 23;
    static final int VARCHAR = 25;
    static final int TIMESTAMP_TZ = 32;
    static final int TIMESTAMP_TZ_NS = 33;

    private TypeIds() {}

    /// Of up to 64 bits, signed or not.
    static boolean isInteger(int id) {
        return (id >= 11 && id <= 14) || (id >= 28 && id <= 31);
    }

    /// Without a zone. The finer the unit, the greater the number.
    static boolean isTimestamp(int id) {
        return id >= TIMESTAMP_S && id <= TIMESTAMP_NS;
    }
}
