package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.WallClock;
import io.monodon.lance.expr.eval.Expr;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Keeps instants apart from wall-clock times while one expression is bound.
///
/// In Lance's dialect `now()`, a count since 1970 and a text with an offset all become timestamps without a zone, and
/// such a timestamp is read in the zone of the one that it meets. That would move an instant. So each is remembered
/// with the way to make it anew in a zone, and is made anew where it meets one.
public final class Instants {
    private static final Set<String> NOW = Set.of("now", "current_timestamp");

    private final IdentityHashMap<Expr, Function<String, Expr>> inZone = new IdentityHashMap<>();

    public Expr cast(Expr value, Field to, boolean lenient) {
        Expr result = Casts.cast(value, to, lenient);
        if (lacksZone(to) && givesInstant(value)) {
            inZone.putIfAbsent(result, zone -> Casts.cast(in(zone, value), zoned(to, zone), lenient));
        }
        return result;
    }

    public Expr call(String name, List<Expr> arguments) {
        Expr result = Functions.bind(name, arguments);
        if (NOW.contains(name) || TimeFunctions.makesTimestamp(name)) {
            Expr source = arguments.isEmpty() ? null : arguments.getFirst();
            if (source == null || Kind.of(source.type()).isNumber()) {
                inZone.put(
                        result,
                        zone -> Casts.cast(Casts.cast(result, Types.BIGINT, false), zoned(result.type(), zone), false));
                return result;
            }
            return cast(source, result.type(), false);
        }
        if (inZone.isEmpty() || arguments.stream().noneMatch(inZone::containsKey)) {
            return result;
        }
        Function<String, Expr> anew = zone -> Functions.bind(
                name, arguments.stream().map(argument -> in(zone, argument)).toList());
        String met = arguments.stream()
                .map(argument -> zone(argument.type()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(zone(result.type()));
        if (met != null) {
            return anew.apply(met);
        }
        if (lacksZone(result.type())) {
            inZone.putIfAbsent(result, anew);
        }
        return result;
    }

    /// A value as it is when it meets one of this type.
    public Expr beside(Expr value, Field other) {
        String zone = zone(other);
        return zone == null ? value : in(zone, value);
    }

    private Expr in(String zone, Expr value) {
        return inZone.getOrDefault(value, _ -> value).apply(zone);
    }

    /// A text that is not a constant may have an offset in one row and none in the next, which a cast tells apart.
    private boolean givesInstant(Expr value) {
        if (value instanceof Expr.Constant(String text, Field _)) {
            return WallClock.hasZone(text);
        }
        Kind kind = Kind.of(value.type());
        return kind == Kind.TEXT || kind.isNumber() || zone(value.type()) != null || inZone.containsKey(value);
    }

    private static Field zoned(Field type, String zone) {
        return Types.timestamp(Types.nanosPerUnit(type), zone);
    }

    /// Also of the timestamps in a list or a struct.
    private static @Nullable String zone(Field type) {
        return type.getChildren().stream()
                .map(Instants::zone)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Types.zone(type));
    }

    private static boolean lacksZone(Field type) {
        return (Kind.of(type) == Kind.TIMESTAMP && Types.zone(type) == null)
                || type.getChildren().stream().anyMatch(Instants::lacksZone);
    }
}
