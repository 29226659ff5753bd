package io.monodon.lance.expr.parse;

import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.parse.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The names of types, in casts and before literals.
public final class TypeNames {
    private static final Set<String> BEFORE_STRINGS = Set.of(
            "date",
            "time",
            "timestamp",
            "datetime",
            "decimal",
            "jsonb",
            "boolean",
            "tinyint",
            "smallint",
            "int",
            "integer",
            "bigint",
            "float",
            "double",
            "string",
            "binary");
    private static final Pattern ARROW_TIME = Pattern.compile(
            "(Timestamp|Duration)\\((Second|Millisecond|Microsecond|Nanosecond|s|ms|µs|us|ns)(?:, *(?:None|(?:Some\\()?\"([^\"]+)\"\\)?))?\\)");

    private TypeNames() {}

    /// A text that is the name of a type, and nothing else.
    public static Field parse(String name) {
        var lexer = new Lexer(name);
        Field type = parse(lexer);
        lexer.take(Token.END, "the end of the type");
        return type;
    }

    static Field parse(Lexer lexer) {
        int at = lexer.position();
        String name = lexer.take(Token.WORD, "a type").toLowerCase(Locale.ROOT);
        Field type = named(name, sizes(lexer), lexer);
        if (type == null) {
            throw Syntax.invalid("The type '" + name + "' is unknown, or its size is not allowed,", at);
        }
        return type;
    }

    /// Reads the type of a literal such as `date '2020-01-01'`, and nothing when the word is something else.
    static @Nullable Field beforeString(Lexer lexer) {
        if (!BEFORE_STRINGS.contains(lexer.key())) {
            return null;
        }
        int at = lexer.position();
        lexer.take();
        if (lexer.accept("(")) {
            while (lexer.token() == Token.NUMBER || lexer.key().equals(",")) {
                lexer.take();
            }
            lexer.accept(")");
        }
        boolean literal = lexer.token() == Token.STRING;
        lexer.rewind(at);
        return literal ? parse(lexer) : null;
    }

    private static List<Integer> sizes(Lexer lexer) {
        var sizes = new ArrayList<Integer>();
        if (lexer.accept("(")) {
            do {
                sizes.add((int) Double.parseDouble(lexer.take(Token.NUMBER, "a size")));
            } while (sizes.size() < 2 && lexer.accept(","));
            lexer.expect(")");
        }
        return sizes;
    }

    private static @Nullable Field named(String name, List<Integer> sizes, Lexer lexer) {
        return switch (name) {
            case "boolean", "bool" -> Types.BOOLEAN;
            case "tinyint" -> Types.integer(8, !lexer.accept("unsigned"));
            case "smallint" -> Types.integer(16, !lexer.accept("unsigned"));
            case "int", "integer" -> Types.integer(32, !lexer.accept("unsigned"));
            case "bigint" -> Types.integer(64, !lexer.accept("unsigned"));
            case "float", "real" -> Types.FLOAT;
            case "double" -> {
                lexer.accept("precision");
                yield Types.DOUBLE;
            }
            case "string", "varchar", "text", "char" -> Types.TEXT;
            case "binary", "bytea" -> Types.BINARY;
            case "json", "jsonb" -> Types.JSON;
            case "date" -> Types.DATE;
            case "time" -> Types.TIME;
            case "timestamp", "datetime" -> {
                int digits = sizes.isEmpty() ? 6 : sizes.getFirst();
                yield digits <= 9 && digits % 3 == 0 ? Types.timestamp(Math.powExact(10L, 9 - digits), null) : null;
            }
            case "decimal", "numeric" -> {
                int precision = sizes.isEmpty() ? 38 : sizes.getFirst();
                int scale = sizes.size() == 2 ? sizes.getLast() : sizes.isEmpty() ? 10 : 0;
                yield precision >= 1 && precision <= 76 && scale <= precision ? Types.decimal(precision, scale) : null;
            }
            default -> null;
        };
    }

    /// A type by its Arrow name, such as `Int32` or `Timestamp(ms, "UTC")`.
    public static Field arrow(String name) {
        Matcher time = ARROW_TIME.matcher(name);
        if (time.matches()) {
            long nanos = switch (time.group(2)) {
                case "Second", "s" -> 1_000_000_000;
                case "Millisecond", "ms" -> 1_000_000;
                case "Nanosecond", "ns" -> 1;
                default -> 1_000;
            };
            return time.group(1).equals("Duration") ? Types.duration(nanos) : Types.timestamp(nanos, time.group(3));
        }
        String stored = switch (name) {
            case "Boolean" -> "bool";
            case "Float16" -> "halffloat";
            case "Float32" -> "float";
            case "Float64" -> "double";
            case "Utf8", "Utf8View" -> "string";
            case "LargeUtf8" -> "large_string";
            case "Binary", "BinaryView" -> "binary";
            case "LargeBinary" -> "large_binary";
            case "Date32" -> "date32:day";
            case "Date64" -> "date64:ms";
            case String _ when name.matches("U?Int(8|16|32|64)") -> name.toLowerCase(Locale.ROOT);
            default -> throw ErrorCode.INVALID_INPUT.error("The Arrow type '" + name + "' is unknown");
        };
        return LogicalTypes.toArrow("", stored, true, Map.of(), List.of());
    }
}
