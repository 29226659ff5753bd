package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.MonodonException;
import io.monodon.testing.Memory;
import io.monodon.transfer.csv.CsvOptions;
import io.monodon.transfer.csv.CsvOptions.DateOrder;
import io.monodon.transfer.csv.CsvOptions.Decimal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvImportTest {
    private static final String CLEAN = """
            id,name,price,day,zip,note
            1,Müller,1234.5,2026-03-24,01067,"a, b"
            2,Ann,7.25,2026-04-03,10115,"say ""hi""!"
            3,Bo,-12000,2026-12-31,80331,
            """;

    private static final List<String> ROWS = List.of(
            "id int64; name string; price double; day date32:day; zip string; note string",
            "{'id':1,'name':'Müller','price':1234.5,'day':'2026-03-24','zip':'01067','note':'a, b'}",
            "{'id':2,'name':'Ann','price':7.25,'day':'2026-04-03','zip':'10115','note':'say \\'hi\\'!'}",
            "{'id':3,'name':'Bo','price':-12000.0,'day':'2026-12-31','zip':'80331','note':null}");

    @RegisterExtension
    final Memory memory = new Memory();

    private Importing importing() {
        return new Importing(memory.execution());
    }

    private static String separatedBy(String separator) {
        return CLEAN.replaceAll(",(?! )", separator);
    }

    static Stream<String> twins() {
        return Stream.of(
                CLEAN,
                "\ufeff" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r").strip(),
                CLEAN.replace("\n2", "\n\n   \n,,,,,\n2") + "\n\n",
                "Sales in 2026\n" + CLEAN,
                "Sales,,,,,\n,,,,,\n" + CLEAN,
                "Exported,2027-01-01\nBy,me\n\n" + CLEAN,
                ",Person,,Order,,\n" + CLEAN,
                "sep=|\n" + separatedBy("|"),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("id,name", "id ,name "),
                separatedBy("\t"),
                separatedBy(", "),
                CLEAN.replaceAll(",(?![ \"])", ", "),
                separatedBy(";")
                        .replace("1234.5", "1.234,5")
                        .replace("7.25", "7,25")
                        .replace("-12000", "-12.000"),
                separatedBy(";").replace("1234.5", "1\u00a0234,5").replace("7.25", "7,25"),
                CLEAN.replace("1234.5", "\"1,234.5\"").replace("-12000", "−1.2e4"),
                CLEAN.replaceAll("2026-(..)-(..)", "$2/$1/2026"),
                CLEAN.replaceAll("2026-0?(\\d+)-0?(\\d+)", "$1/$2/2026"),
                CLEAN.replaceAll("2026-(..)-(..)", "$2.$1.2026"),
                CLEAN.replace("2026-03-24", "24 Mar 2026").replace("2026-04-03", "\"April 3, 2026\""));
    }

    @ParameterizedTest
    @MethodSource("twins")
    void aFileAsPeopleSaveItGivesTheRowsOfItsCleanTwin(String text) throws IOException {
        assertThat(importing().lines("a.CSV", text)).isEqualTo(ROWS);
    }

    @Test
    void readsOtherEncodingsAndCompressions() throws IOException {
        assertThat(importing().lines("a.tsv", separatedBy("\t").getBytes(StandardCharsets.UTF_16)))
                .isEqualTo(ROWS);
        byte[] latin = CLEAN.getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> importing().lines("a.csv", latin))
                .hasMessageContainingAll("a.csv, line 2", "'encoding'");
        assertThat(importing()
                        .with(new CsvOptions(null, null, "windows-1252", null, null, Set.of()))
                        .lines("a.csv", latin))
                .isEqualTo(ROWS);
        for (String compression : List.of("gz", "zstd")) {
            var file = new ByteArrayOutputStream();
            try (OutputStream output = new CompressorStreamFactory().createCompressorOutputStream(compression, file)) {
                output.write(CLEAN.getBytes(UTF_8));
            }
            assertThat(importing().lines("a.csv." + compression, file.toByteArray()))
                    .isEqualTo(ROWS);
            assertThatThrownBy(() -> importing()
                            .lines("a.csv." + compression, Arrays.copyOf(file.toByteArray(), file.size() - 5)))
                    .hasMessageStartingWith("a.csv.");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1~2~n/a                                    | string            | '1'
            +4930123~7                                 | string            | '+4930123'
            18446744073709551615~1                     | uint64            | '18446744073709551615'
            18446744073709551615~-1                    | decimal:128:38:0  | '18446744073709551615'
            9007199254740993~0.5                       | decimal:128:38:1  | '9007199254740993.0'
            0.10000000000000001~0.30000000000000004    | double            | 0.1
            1e999~1                                    | string            | '1e999'
            NaN~1~-inf                                 | double            | 'NaN'
            Nan~Nan                                    | string            | 'Nan'
            TRUE~false                                 | bool              | true
            192.168.100.200~10.100.200.250             | string            | '192.168.100.200'
            03/04/26~13/04/26                          | string            | '03/04/26'
            2026-02-30~2026-01-01                      | string            | '2026-02-30'
            2026-01-02 03:04~2026-01-03                | timestamp:us:-    | '2026-01-02T03:04:00'
            12/31/2026 12:05:00 AM~1/2/2026 1:00:00 PM | timestamp:us:-    | '2026-12-31T00:05:00'
            2026-01-02T03:04:05.123456789+01:00        | timestamp:ns:UTC  | '2026-01-02T02:04:05.123456789Z'
            2026-01-02T03:04:05Z~2026-01-02T03:04:05   | string            | '2026-01-02T03:04:05Z'
            ` a ~b`                                    | string            | ' a '
            """)
    void guessingATypeChangesNoValue(String values, String type, String first) throws IOException {
        String text = "n,v\n"
                + Stream.of(values.split("~")).map(value -> "1," + value + "\n").collect(Collectors.joining());
        assertThat(importing().lines("a.csv", text)).startsWith("n int64; v " + type, "{'n':1,'v':" + first + "}");
    }

    @Test
    void takesTypesFromAllRowsOfAllFiles() throws IOException {
        Importing.Result result = importing()
                .read(Map.of(
                        "a.csv",
                        "n,zip,none\n" + "1,10115,\n".repeat(50_000),
                        "b.tsv",
                        "zip\tn\tembedding\nunknown\t0.5\t[1.5, 2]\n1\t1\t[]\n"));
        assertThat(result.lines().getFirst()).isEqualTo("n double; zip string; none string; embedding list of 2 float");
        assertThat(result.lines().getLast()).isEqualTo("{'n':1.0,'zip':'1','none':null,'embedding':null}");
        assertThat(result.report().notes())
                .containsExactly("b.tsv, line 2: 'zip' is text, because of the value unknown");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n,day~1,03/04/2026~2,05/06/2026 | a.csv, line 2: 'day' has 03/04/2026, which could be read day first or month first
            n;price~1;1.234                 | give the option 'decimal'
            n,ids~1,"1,2"                   | give the option 'decimal'
            a;b,c~1;2,5                     | give the option 'separator'
            1,Ann~2,Bo                      | Line 1 holds values, and seems to be no header
            price~1,5~2,5                   | give the option 'header'
            text~hello, you~bye, you        | Line 1 could be the header, or a title
            a,b~1,2~3~4,5                   | a.csv, line 3: The row has 1 fields, but the header on line 1 has 2
            a,b~1,2,3~4,5,6                 | a.csv, line 2: The row has 3 fields
            a,b~1,2~3,"x~4,5                | a.csv, line 3:
            a.b,a_b~1,2                     | would both be named 'a_b'
            ``                              | a.csv: It is empty
            """)
    void refusesWhatIsAmbiguousOrBroken(String text, String message) {
        assertThatThrownBy(() -> importing().lines("a.csv", text.replace('~', '\n')))
                .isInstanceOf(MonodonException.class)
                .hasMessageContaining(message);
    }

    @Test
    void optionsSettleWhatIsAmbiguous() throws IOException {
        var csv = new CsvOptions(";", 0, null, Decimal.COMMA, DateOrder.MONTH_FIRST, Set.of("NA"));
        assertThat(importing()
                        .with(csv)
                        .with(Map.of("column_1", "n"), Map.of("n", "int"), Set.of("column_4"))
                        .lines("a.csv", "007;1.234;03/04/2026;x\n8;NA;05/06/2026;y"))
                .containsExactly(
                        "n int32; column_2 int64; column_3 date32:day",
                        "{'n':7,'column_2':1234,'column_3':'2026-03-04'}",
                        "{'n':8,'column_2':null,'column_3':'2026-05-06'}");
        assertThatThrownBy(() ->
                        importing().with(Map.of(), Map.of(), Set.of("emial")).lines("a.csv", "n,email\n1,x"))
                .hasMessageContaining("No file has the column 'emial'");
    }

    @Test
    void namesColumnsAsLanceCanHoldThem() throws IOException {
        Importing.Result result = importing().read(Map.of("a.csv", ",Sepal.Length,x,x,_rowid,\n0,1,2,3,4,\n"));
        assertThat(result.lines().get(1)).isEqualTo("{'column_1':0,'Sepal_Length':1,'x':2,'x_2':3,'source_rowid':4}");
        assertThat(result.report().renamed())
                .isEqualTo(Map.of("Sepal_Length", "Sepal.Length", "x_2", "x", "source_rowid", "_rowid"));
    }

    @Test
    void appendsInTheTablesTypes() throws IOException {
        Importing appending =
                importing().into(importing().read(Map.of("a.csv", CLEAN)).schema());
        assertThat(appending.lines("b.csv", "zip;id;price\n10115;4;7\n1.000;5;0,5"))
                .endsWith("{'id':5,'name':null,'price':0.5,'day':null,'zip':'1.000','note':null}");
        assertThatThrownBy(() -> appending.lines("b.csv", "id,name\n1,a\n2.5,b"))
                .hasMessageContainingAll("b.csv, line 3", "'id'", "2.5");
        assertThatThrownBy(() -> appending.lines("b.csv", "id,other\n1,a")).hasMessageContaining("no column 'other'");
    }

    /// Another library writes the files.
    @Test
    void anyTextSurvivesAnySeparatorAndQuoting() throws IOException {
        var random = new Random(25);
        List<String> pieces = List.of("a", "é", "鯨", ",", ";", "\t", "|", "\"", "\n", "\r\n", " ", "x y");
        Supplier<String> text = () -> "t"
                + random.ints(random.nextInt(5), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining());
        for (int round = 0; round < 100; round++) {
            CSVFormat format = CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(",;\t|".charAt(random.nextInt(4)))
                    .setQuoteMode(List.of(QuoteMode.ALL, QuoteMode.MINIMAL, QuoteMode.NON_NUMERIC)
                            .get(random.nextInt(3)))
                    .get();
            var csv = new StringBuilder();
            var json = new StringBuilder();
            format.printRecord(csv, "first", "n", "last");
            for (int row = random.nextInt(20); row >= 0; row--) {
                ObjectNode record = JsonNodeFactory.instance
                        .objectNode()
                        .put("first", text.get())
                        .put("n", row)
                        .put("last", text.get());
                format.printRecord(
                        csv,
                        record.get("first").asText(),
                        row,
                        record.get("last").asText());
                json.append(record).append('\n');
            }
            assertThat(importing().lines("a.csv", csv))
                    .as("%s", csv)
                    .isEqualTo(importing().lines("a.jsonl", json));
        }
    }
}
