package io.monodon.transfer.csv;

import io.monodon.arrow.value.Types;
import io.monodon.transfer.csv.CsvOptions.DateOrder;
import io.monodon.transfer.csv.CsvOptions.Decimal;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// What all the values of a column could be. A type is possible only while it would change none of them.
final class ColumnGuess {
    private static final int FIRST_NANO_YEAR = 1678;
    private static final int LAST_NANO_YEAR = 2261;

    private final NumberGuess withPoint = new NumberGuess(Decimal.POINT);
    private final NumberGuess withComma = new NumberGuess(Decimal.COMMA);
    private final Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
    private boolean flags = true;
    private boolean numbers;
    private long count;
    private boolean timed;
    private boolean zoned;
    private boolean unzoned;
    private boolean nanos;
    private boolean distant;
    private boolean text;

    /// The first value that the two decimal signs read differently.
    private @Nullable Example openNumber;

    private @Nullable Example comma;
    private @Nullable Example openDate;

    /// The value that made it text, after others that were not.
    private @Nullable Example odd;

    /// @param place its file and line
    record Example(String place, String value) {}

    static boolean isValue(String text) {
        return Numeral.plain(text, Decimal.POINT) != null
                || Numeral.plain(text, Decimal.COMMA) != null
                || Moment.isOne(text);
    }

    boolean isText() {
        return text;
    }

    /// @param value neither blank nor with blanks around it
    void add(String value, Supplier<String> place) {
        count++;
        if (Numeral.isSmallWhole(value)) {
            withPoint.addSmallWhole(value);
            withComma.addSmallWhole(value);
            numbers = true;
            flags = false;
            orders.clear();
        } else {
            flags = flags && (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"));
            addNumber(value, place);
            if (!orders.isEmpty()) {
                addMoment(value, place);
            }
        }
        text = !flags && orders.isEmpty() && !withPoint.isPossible() && !withComma.isPossible();
        odd = text && count > 1 ? new Example(place.get(), value) : null;
    }

    private void addNumber(String value, Supplier<String> place) {
        if (!Character.isDigit(value.charAt(value.length() - 1)) && Numeral.isUnbounded(value)) {
            withPoint.addUnbounded();
            withComma.addUnbounded();
            return;
        }
        String one = withPoint.add(value);
        String other = withComma.add(value);
        numbers |= one != null || other != null;
        if (openNumber == null && one != null && other != null && !one.equals(other)) {
            openNumber = new Example(place.get(), value);
        }
        if (comma == null && other != null && value.indexOf(',') >= 0) {
            comma = new Example(place.get(), value);
        }
    }

    private void addMoment(String value, Supplier<String> place) {
        Moment dayFirst = Moment.parse(value, DateOrder.DAY_FIRST);
        Moment monthFirst = Moment.isYearFirst(value) ? dayFirst : Moment.parse(value, DateOrder.MONTH_FIRST);
        orders.removeIf(order -> (order == DateOrder.DAY_FIRST ? dayFirst : monthFirst) == null);
        Moment moment = dayFirst == null ? monthFirst : dayFirst;
        if (moment == null) {
            return;
        }
        if (openDate == null && monthFirst != null && !moment.equals(monthFirst)) {
            openDate = new Example(place.get(), value);
        }
        LocalTime time = moment.time();
        timed |= time != null;
        nanos |= time != null && time.toNanoOfDay() % 1000 != 0;
        distant |= moment.date().getYear() < FIRST_NANO_YEAR || moment.date().getYear() > LAST_NANO_YEAR;
        zoned |= moment.offset() != null;
        unzoned |= moment.offset() == null;
        if ((zoned && unzoned) || (nanos && distant)) {
            orders.clear();
        }
    }

    /// The decimal sign that its fractions prove, if any.
    Optional<Decimal> provenDecimal() {
        if (withPoint.isPossible() == withComma.isPossible()) {
            return Optional.empty();
        }
        return Optional.of(withPoint.isPossible() ? Decimal.POINT : Decimal.COMMA)
                .filter(decimal -> with(decimal).isFractional());
    }

    Optional<DateOrder> provenOrder() {
        return orders.size() == 1 ? orders.stream().findFirst() : Optional.empty();
    }

    /// A number that would be another with the other decimal sign.
    Optional<Example> openNumber() {
        return Optional.ofNullable(openNumber).filter(_ -> withPoint.isPossible() && withComma.isPossible());
    }

    /// A number with a comma, if all could be numbers with a decimal comma.
    Optional<Example> comma() {
        return Optional.ofNullable(comma).filter(_ -> withComma.isPossible());
    }

    Optional<Example> openDate() {
        return Optional.ofNullable(openDate).filter(_ -> orders.size() > 1);
    }

    Optional<Example> odd() {
        return Optional.ofNullable(odd);
    }

    private NumberGuess with(Decimal decimal) {
        return decimal == Decimal.POINT ? withPoint : withComma;
    }

    /// The null type if it has no value.
    Field type(Decimal decimal, DateOrder order) {
        if (count == 0) {
            return Types.NULL;
        }
        if (flags) {
            return Types.BOOLEAN;
        }
        if (orders.contains(order)) {
            return timed ? Types.timestamp(nanos ? 1 : 1000, zoned ? "UTC" : null) : Types.DATE;
        }
        return Objects.requireNonNullElse(numbers ? with(decimal).type() : null, Types.TEXT);
    }
}
