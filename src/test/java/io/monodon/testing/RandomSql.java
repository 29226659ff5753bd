package io.monodon.testing;

import static io.monodon.testing.RandomData.field;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.Cancellation;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Seeded rows with awkward values, and seeded expressions over them.
public final class RandomSql {
    public static final Schema SCHEMA = new Schema(List.of(
            Fields.withNullability(field("id", "int32"), false),
            field("tiny", "int8"),
            field("count", "uint32"),
            field("big", "int64"),
            field("f", "float"),
            field("d", "double"),
            field("price", "decimal:128:10:2"),
            field("entityName", "string"),
            field("note", "large_string"),
            field("flag", "bool"),
            field("born", "date32:day"),
            field("seen", "timestamp:us:-"),
            field("zoned", "timestamp:ms:+02:00"),
            field("point", "struct", field("x", "int32"), field("odd name", "string")),
            field("nums", "list", field("item", "int32")),
            field("tags", "list", field("item", "string")),
            Fields.named(Types.JSON, "doc"),
            field("vector", "fixed_size_list:float:4")));

    private static final String[] WORDS = {
        "''", "'a'", "'Ab'", "'whale'", "' 12'", "'12'", "'größe'", "'a_b%'", "'鯨 and 🐳'", "'it''s a Whale'"
    };
    private static final String[] DOCS = {
        "'{\"a\": 1, \"b\": \"x\", \"c\": [1, 2.5, \"y\"], \"d\": {\"e\": true}}'",
        "'{\"b\": \"é\\n\", \"a\": -70000, \"c\": []}'",
        "'{\"a\": null, \"c\": [1e30]}'",
        "'[1, {\"a\": 2}]'",
        "'7'"
    };

    /// Each `#` and letter stands for an expression of that kind, and `@` and a letter for a column or a literal.
    /// Computed floats are compared without NaN and -0.0, whose signs upstream tells apart.
    private static final Map<Character, String[]> FORMS = Map.of(
            'i',
                    forms(
                            "lcm(tiny, #I);bit_length(entityName);nvl2(tiny, big, #I);(born - date '2000-01-01');coalesce(position('a' in entityName));"
                                    + "array_min(#l);coalesce(extract(quarter from #t));date_part('minute', #t);cast(cardinality(#l) as int);coalesce(#i, NULL);"
                                    + "(#i + #i);(#i - @i);(#i * #I);(#i / 7);(#i % 5);tiny + 100;tiny * tiny;-big;abs(#i);length(#s);strpos(#s, #S);ascii(#s)"
                                    + ";coalesce(#i, #i);nullif(#i, #I);greatest(#i, #i);least(#i, #I, @i);try_cast(#s as int);try_cast(#r as smallint);cast(#b as int)"
                                    + ";coalesce(try_cast(#i as tinyint unsigned), 5);coalesce(case when #b then #i when #b then #I end);nums[#I];array_max(nums)"
                                    + ";date_part('year', #t);date_part('dow', #t);date_part('week', #t);date_part('hour', #t);date_part('doy', born)"
                                    + ";date_part('millisecond', seen);to_unixtime(#t);json_get_int(doc, 'a');json_array_length(doc, '$.c');levenshtein(#s, #S)"
                                    + ";regexp_count(#s, '[a-e]');octet_length(#s);gcd(#i, 12);cast(array_length(#l) as int);cast(array_position(nums, #I) as int)"),
            'r',
                    forms(
                            "log2(abs(#r));log10(abs(#r));log(3, abs(d));atan(#r);atan2(#r, #r);tanh(#r);cbrt(#r);degrees(d);trunc(d, 2);"
                                    + "round(#r, -1);coalesce(array_distance(vector, [1, 2, 3, 4]));vector[2];greatest(d, #R);"
                                    + "(#r + #r);(#r - #i);(#r * #R);(#r / 4);(#r % 3);-d;abs(#r);round(#r);round(d, 1);trunc(#r);coalesce(floor(#r));coalesce(ceil(#r))"
                                    + ";sqrt(abs(#r));power(#r, 2);ln(abs(#r));exp(f / 100);signum(#r);cast(#i as double);cast(#r as float);try_cast(#s as double)"
                                    + ";cast(#n as double);coalesce(#r, #R);nanvl(d, #R);date_part('epoch', #t);json_get_float(doc, 'a')"),
            'n',
                    forms(
                            "(#n + #n);(#n - id);(price * #n);(price / 3);(#n % 7);abs(#n);cast(tiny as decimal(6, 1));try_cast(#r as decimal(8, 3));round(price, 1)"),
            's',
                    forms(
                            "chr(abs(id) + 200);to_hex(#i);encode(sha256(#s), 'hex');encode(#s, 'base64');coalesce(trim(both 'a' from #s));"
                                    + "regexp_match(#s, '(h)(x)?(.)')[2];string_to_array(#s, 'a')[2];array_to_string(string_to_array(#s, #S), '/');cast(#l as string);"
                                    + "concat(#s, NULL);json_extract(json_get(doc, 'c'), '$[0]');cast(make_date(2020, 2, abs(id) % 28 + 1) as string);"
                                    + "cast(to_date(#t) as string);named_struct('a', #s)['a'];cast(cast(#s as binary) as string);"
                                    + "(#s || #s);upper(#s);lower(#s);initcap(#s);reverse(#s);btrim(#s);ltrim(#s, 'aw');rtrim(#s, 'e');coalesce(substr(#s, #I));coalesce(substr(#s, #I, 3))"
                                    + ";left(#s, #I);right(#s, #I);lpad(#s, 7, #S);rpad(#s, #I);repeat(#s, 2);replace(#s, 'a', #S);translate(#s, 'ahl', 'X鯨')"
                                    + ";split_part(#s, 'a', 2);split_part(#s, ' ', -1);concat(#s, #i);concat_ws('-', #s, #s);md5(#s);coalesce(#s, #S);nullif(#s, #S)"
                                    + ";cast(#i as string);cast(@r as string);cast(#n as string);cast(#t as string);cast(born as string);cast(#b as string)"
                                    + ";regexp_replace(#s, '(\\w)(e)', '\\2\\1');regexp_replace(#s, 'A|l*', '-', 'gi');array_to_string(#l, '+');tags[-1]"
                                    + ";to_char(#t, '%Y/%m/%d %H:%M %a');json_extract(doc, '$.c[*]');json_extract(doc, '$.d.e');json_extract(doc, '$');json_get_string(doc, 'b')"),
            't',
                    forms(
                            "date_trunc('quarter', #t);cast(from_unixtime(tiny) as timestamp(6));to_timestamp_millis(id * 1001);to_timestamp(id);(seen + (seen - date_trunc('day', seen)));"
                                    + "date_trunc('month', #t);date_trunc('week', #t);date_trunc('hour', #t);cast(born as timestamp(6));cast(#t as timestamp(3))"
                                    + ";cast(to_timestamp_seconds(id * 86399) as timestamp(6));coalesce(seen + interval '36 hours');coalesce(seen, timestamp '2020-02-29 12:00:00')"),
            'l',
                    forms(
                            "array_remove_all(nums, #I);array_slice(nums, #I, #I);"
                                    + "make_array(#i, #i);array_append(nums, #i);array_concat(nums, nums);array_distinct(#l);array_sort(#l);array_reverse(#l);array_slice(#l, 2, -1);array_remove(nums, #I)"),
            'b',
                    forms(
                            "coalesce(#i IS DISTINCT FROM #i);json_get_bool(json_get(doc, 'd'), 'e');(nums = [3, 1, 2, 1]);iszero(#r);"
                                    + "(cast(count as bigint unsigned) ? #i);((seen - date_trunc('day', seen)) ? (seen - seen));cast(#i as boolean);(#s IN (#S, NULL));"
                                    + "(#b AND #b);(#b OR #b);(NOT #b);(#i ? #i);(#i ? #I);(nanvl(#r + 0.0, 7) ? nanvl(#r + 0.0, 2));(d ? #I);(#s ? #s);(#n ? #n);(#n ? #i);(#t ? #t);(#b = #b)"
                                    + ";(id ? #I);(f ? #R);(born ? date '1999-12-31');(zoned ? timestamp '2000-01-01 01:00:00');(seen ? date '2000-01-02')"
                                    + ";(#i IN (#I, #I, #I, #I));(#i NOT IN (#I, NULL));(#s IN (#S, #S, #S, #S));(id IN (tiny, #I));(#i BETWEEN #I AND #i);(d NOT BETWEEN #R AND 9)"
                                    + ";(#i IS NULL);(#s IS NOT NULL);(point IS NULL);(#b IS TRUE);(#b IS NOT FALSE);(#s LIKE '%a%e');(#s LIKE '_b%');(#s NOT LIKE '%\\_%')"
                                    + ";(#s ILIKE '%WH_LE');(#s LIKE note);(#s LIKE '%_ and _');regexp_like(#s, '^\\w+$');regexp_like(#s, 'WH|\\d', 'i');contains(#s, #S)"
                                    + ";starts_with(#s, #S);ends_with(#s, 'e');isnan(#r);array_has(nums, #i);array_has(tags, #S);array_has_any(nums, [1, 2])"
                                    + ";array_has_all(tags, ['a']);empty(#l);json_exists(doc, '$.d');json_array_contains(doc, '$.c', 'y');contains_tokens(entityName, 'a Whale')"));

    private static final Map<Character, String[]> LEAVES = Map.of(
            'i', forms("id;tiny;count;big;point.x"),
            'r', forms("f;d"),
            'n', forms("price"),
            's', forms("entityName;note;point.`odd name`;`entityName`"),
            't', forms("seen;zoned"),
            'l', forms("nums"),
            'b', forms("flag"),
            'I', forms("0;1;2;3;7;-1;-2;20"),
            'R', forms("0.5;-2.25;3.0;100.0"),
            'S', WORDS);

    private final Random random;

    public RandomSql(long seed) {
        random = new Random(seed);
    }

    private static String[] forms(String all) {
        return all.split(";");
    }

    private String any(String... options) {
        return options[random.nextInt(options.length)];
    }

    public String filter() {
        return expand(any(FORMS.get('b')), 2);
    }

    public String value() {
        return expand(any(FORMS.get("iirrnsstlb".charAt(random.nextInt(10)))), 2);
    }

    private String expand(String form, int depth) {
        var sql = new StringBuilder();
        for (int i = 0; i < form.length(); i++) {
            char next = form.charAt(i);
            if (next == '#' || next == '@') {
                char kind = form.charAt(++i);
                boolean deeper = next == '#' && FORMS.containsKey(kind) && random.nextInt(3) < depth;
                sql.append(deeper ? expand(any(FORMS.get(kind)), depth - 1) : any(LEAVES.get(kind)));
            } else {
                sql.append(next == '?' ? any("=", "==", "<>", "!=", "<", "<=", ">", ">=") : next);
            }
        }
        return sql.toString();
    }

    /// Rows with these ids, in [#SCHEMA].
    public BatchStream rows(IntStream ids, BufferAllocator allocator) {
        List<Batch> rows = ids.mapToObj(id -> Batches.build(SCHEMA.getFields().size(), 1, column -> {
                    Field field = SCHEMA.getFields().get(column);
                    String sql = column == 0
                            ? Integer.toString(id)
                            : random.nextInt(7) == 0 ? "NULL" : literal(field.getName());
                    Expr value = Sql.assigned(Sql.value(sql, new Schema(List.of())), field);
                    return new Input(1, _ -> null, Cancellation.withoutDeadline()).vector(value, field, allocator);
                }))
                .toList();
        try (BatchStream _ = Batches.stream(SCHEMA, rows)) {
            return Batches.stream(SCHEMA, rows.isEmpty() ? List.of() : List.of(Batches.concat(rows, allocator)));
        }
    }

    private String literal(String column) {
        return switch (column) {
            case "tiny" -> any("0", "1", "2", "-1", "7", "100", "127", "-127");
            case "count" -> any("0", "1", "3", "20", "4000000000");
            case "big" -> any("0", "2", "-2", "7", "123456789012", "-9007199254740993");
            case "f", "d" -> any("0", "0.1", "0.5", "-2.25", "2.5", "3", "1e10", "-1e-7", "123.456", "'NaN'", "'inf'");
            case "price" -> any("0", "'0.05'", "'-1.25'", "7", "'99999.99'");
            case "flag" -> any("true", "false");
            case "born" -> any("'1969-12-31'", "'1999-12-31'", "'2000-02-29'", "'2021-01-03'");
            case "seen", "zoned" ->
                any("'1969-12-31 23:59:58.5'", "'2000-01-01 01:00:00'", "'2000-01-02'", "'2024-12-30 22:10:05.123'");
            case "point" -> "named_struct('x', %s, 'odd name', %s)".formatted(any("NULL", "1", "-2", "20"), any(WORDS));
            case "nums" -> any("[]", "[1]", "[3, 1, 2, 1]", "[7, NULL, 0]");
            case "tags" -> any("[]", "['a']", "['whale', 'a', NULL]", "['Ab', '']");
            case "doc" -> any(DOCS);
            case "vector" -> random.ints(4, -3, 4).boxed().toList().toString();
            default -> any(WORDS);
        };
    }
}
