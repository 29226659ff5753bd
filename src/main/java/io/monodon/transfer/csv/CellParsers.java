package io.monodon.transfer.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.monodon.arrow.json.JsonValues;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.transfer.csv.CsvOptions.DateOrder;
import io.monodon.transfer.csv.CsvOptions.Decimal;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Turns the text of a cell into a value of its column's type, by way of the form that JSON has for it.
record CellParsers(Decimal decimal, DateOrder order) {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /// A cell that is blank is null, unless it is text or bytes.
    Function<@Nullable String, @Nullable Object> of(Field column) {
        JsonValues.Decoder decoder = JsonValues.of(column);
        if (Kind.of(column) == Kind.TEXT && !Types.isJson(column)) {
            return cell -> cell == null ? decoder.decode(NullNode.getInstance()) : cell;
        }
        Function<String, @Nullable Object> parser = parser(column, decoder);
        boolean bytes = Kind.of(column) == Kind.BINARY && !Types.isJson(column);
        return cell -> cell == null || (cell.isBlank() && !bytes)
                ? decoder.decode(NullNode.getInstance())
                : parser.apply(cell.strip());
    }

    private Function<String, @Nullable Object> parser(Field column, JsonValues.Decoder decoder) {
        Function<String, JsonNode> spelling = Types.isJson(column)
                ? CellParsers::json
                : switch (Kind.of(column)) {
                    case BOOLEAN ->
                        text -> text.matches("(?i)true|false")
                                ? BooleanNode.valueOf(Boolean.parseBoolean(text))
                                : TextNode.valueOf(text);
                    case INTEGER, DECIMAL ->
                        text -> TextNode.valueOf(
                                Objects.requireNonNullElse(Numeral.plain(text, decimal), unlessOtherSign(text)));
                    case REAL -> this::real;
                    case DATE, TIMESTAMP -> text -> moment(text, column);
                    case LIST, STRUCT ->
                        text -> column.getType() instanceof ArrowType.FixedSizeList && text.equals("[]")
                                ? NullNode.getInstance()
                                : json(text);
                    default -> TextNode::valueOf;
                };
        if (column.getType().equals(Types.BIGINT.getType())) {
            return text -> Numeral.isSmallWhole(text) ? Long.valueOf(text) : decoder.decode(spelling.apply(text));
        }
        return text -> decoder.decode(spelling.apply(text));
    }

    /// A number such as `007` is one where its column's type says so. One with a point is not, under a decimal comma.
    private String unlessOtherSign(String text) {
        return decimal == Decimal.COMMA ? text.replace(".", " .").replace(',', '.') : text;
    }

    private JsonNode real(String text) {
        String plain = Numeral.isSmallWhole(text) ? text : Numeral.plain(text, decimal);
        if (plain == null && Numeral.isUnbounded(text)) {
            return DoubleNode.valueOf(
                    text.equalsIgnoreCase("nan")
                            ? Double.NaN
                            : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        }
        plain = plain == null && unlessOtherSign(text).matches("[-+]?\\d+\\.?\\d*") ? unlessOtherSign(text) : plain;
        double value = plain == null ? Double.NaN : NumberInput.parseDouble(plain, true);
        return Double.isFinite(value) ? DoubleNode.valueOf(value) : TextNode.valueOf(text);
    }

    private JsonNode moment(String text, Field column) {
        Moment moment = Moment.parse(text, order);
        if (moment != null && moment.offset() != null && Types.zone(column) == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'%s' has no time zone, and would lose that of %s".formatted(column.getName(), text));
        }
        return TextNode.valueOf(Objects.toString(moment, text));
    }

    /// Text that is no JSON fails in the decoder, which names its column.
    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException _) {
            return TextNode.valueOf(text);
        }
    }
}
