package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Folders as tools leave them.
class FolderImportTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private Importing importing() {
        return new Importing(memory.execution());
    }

    private byte[] file(String json, FileFormat format) throws IOException {
        return importing().convert(Map.of("a.jsonl", json), format);
    }

    private byte[] typed(String type, String value, FileFormat format) throws IOException {
        return importing()
                .into(new Schema(List.of(RandomData.field("v", type))))
                .convert(Map.of("a.jsonl", "{\"v\": " + value + "}"), format);
    }

    @Test
    void leavesOutAndListsWhatSparkAndHiveLeaveBehind() throws IOException {
        byte[] part = file("{\"n\": 1}", FileFormat.PARQUET);
        Importing.Result result = importing()
                .read(Map.of(
                        "day=1/part-0.parquet",
                        part,
                        "day=2/000000_0",
                        part,
                        "day=1/.part-0.parquet.crc",
                        "x",
                        "_temporary/0/part-0.parquet",
                        part,
                        "_SUCCESS",
                        "",
                        "README.md",
                        "# Card"));
        assertThat(result.lines()).containsExactly("n int64; day int64", "{'n':1,'day':1}", "{'n':1,'day':2}");
        assertThat(result.report().skipped())
                .containsExactlyInAnyOrder(
                        "day=1/.part-0.parquet.crc", "_temporary/0/part-0.parquet", "_SUCCESS", "README.md");
        assertThatThrownBy(() -> importing().read(Map.of("part-0.parquet", part, "_delta_log/0.json", "{}")))
                .hasMessageContaining("deleted rows");
        assertThatThrownBy(() -> importing().read(Map.of("part-0.parquet", part, "photo.png", "x")))
                .hasMessageStartingWith("photo.png does not end");
    }

    @Test
    void aSavedDataSetKeepsItsSplits() throws IOException {
        byte[] rows = file("{\"n\": 1}", FileFormat.ARROW);
        var saved = new HashMap<String, Object>(Map.of("dataset_dict.json", "{\"splits\": [\"train\", \"test\"]}"));
        for (String split : List.of("train/", "test/")) {
            saved.putAll(Map.of(
                    split + "data-00000-of-00001.arrow",
                    rows,
                    split + "cache-1f.arrow",
                    rows,
                    split + "state.json",
                    "{\"a\": 1}",
                    split + "dataset_info.json",
                    "{\"a\": 1}"));
        }
        List<String> expected = List.of("n int64; split string", "{'n':1,'split':'test'}", "{'n':1,'split':'train'}");
        assertThat(importing().read(saved).lines()).isEqualTo(expected);
        Map<String, String> hub =
                Map.of("data/train-00000-of-00001.csv", "n\n1", "data/test-00000-of-00001.csv", "n\n1");
        assertThat(importing().read(hub).lines()).isEqualTo(expected);
        assertThat(importing()
                        .into(new Schema(List.of(RandomData.field("n", "int64"))))
                        .read(hub)
                        .lines())
                .endsWith("{'n':1}");
    }

    @Test
    void picturesTakeTheirColumnsFromAMetadataFileOrTheirFolders() throws IOException {
        Importing.Result listed = importing()
                .read(Map.of(
                        "train/metadata.jsonl",
                        "{\"file_name\": \"b.png\", \"caption\": \"bee\"}",
                        "train/a.png",
                        "A",
                        "train/b.png",
                        "B"));
        assertThat(listed.lines())
                .containsExactly(
                        "file_name string; caption string; content blob",
                        "{'file_name':'b.png','caption':'bee','content':{'data':'Qg==','uri':null}}");
        assertThat(listed.report().skipped()).containsExactly("train/a.png");
        assertThatThrownBy(() -> importing().read(Map.of("metadata.csv", "file_name\n../a.png", "a.png", "A")))
                .hasMessage("metadata.csv, row 1: There is no file ../a.png");

        assertThat(importing()
                        .read(Map.of("train/cat/1.jpg", "A", "test/dog/1.jpg", "B", "README.md", ""))
                        .lines())
                .hasSize(3)
                .satisfies(lines -> assertThat(lines.get(1))
                        .startsWith("{'path':'test/dog/1.jpg'")
                        .endsWith("'split':'test','label':'dog'}"));
    }

    @Test
    void aWebDatasetArchiveGivesARowForEachStem() throws IOException {
        byte[] shard = Importing.tar(Map.of(
                "x/1.jpg", "A", "x/1.cls", "7\n", "x/1.json", "{\"a\": 1}", "x/2.seg.png", "B", "x/2.txt", "two"));
        assertThat(importing().lines("0.tar", shard))
                .containsExactly(
                        "key string; cls int64; jpg blob; json json; seg_png blob; txt string",
                        "{'key':'x/1','cls':7,'jpg':{'data':'QQ==','uri':null},'json':'{\\'a\\':1}','seg_png':null,'txt':null}",
                        "{'key':'x/2','cls':null,'jpg':null,'json':null,'seg_png':{'data':'Qg==','uri':null},'txt':'two'}");
        assertThatThrownBy(() -> importing().lines("0.tar", Importing.tar(Map.of("a.csv", "n\n1", "b.csv", "n\n2"))))
                .hasMessageContaining("unpack it first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            null             | null                     | string           | "a"                       | string
            int32            | 1                        | int64            | 5000000000                | int64
            uint32           | 4000000000               | int8             | -1                        | int64
            int64            | 1                        | float            | 0.5                       | double
            decimal:128:5:2  | "100.25"                 | decimal:128:6:4  | "1.0001"                  | decimal:128:7:4
            timestamp:ms:UTC | "2026-01-01T00:00:00Z"   | timestamp:ns:UTC | "2026-01-01T00:00:00.1Z"  | timestamp:ns:UTC
            """)
    void typesThatDriftAreUnified(String first, String one, String second, String other, String both)
            throws IOException {
        for (FileFormat format : List.of(FileFormat.PARQUET, FileFormat.ARROW)) {
            List<String> lines = importing()
                    .read(Map.of("a." + format, typed(first, one, format), "b." + format, typed(second, other, format)))
                    .lines();
            assertThat(lines).hasSize(3).startsWith("v " + both);
            assertThat(lines.getLast()).contains(other.replace("\"", "").replace("Z", ""));
        }
    }

    @Test
    void columnsMayComeAndGoButZonesAreNotDropped() throws IOException {
        assertThat(importing()
                        .read(Map.of(
                                "a.parquet",
                                file("{\"s\": {\"a\": 1}}", FileFormat.PARQUET),
                                "b.arrow",
                                file("{\"n\": 2, \"s\": {\"b\": true}}", FileFormat.ARROW)))
                        .lines())
                .endsWith("{'s':{'a':1,'b':null},'n':null}", "{'s':{'a':null,'b':true},'n':2}");
        byte[] zoned = typed("timestamp:us:Europe/Paris", "\"2026-01-01T00:00:00+01:00\"", FileFormat.PARQUET);
        byte[] naive = typed("timestamp:us:-", "\"2026-01-01T00:00:00\"", FileFormat.PARQUET);
        assertThatThrownBy(() -> importing().read(Map.of("a.parquet", naive, "b.parquet", zoned)))
                .hasMessageContainingAll("b.parquet", "Europe/Paris");
        Schema table = importing().read(Map.of("a.parquet", naive)).schema();
        assertThatThrownBy(() -> importing().into(table).lines("b.parquet", zoned))
                .hasMessageContainingAll("b.parquet", "Europe/Paris");
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ARROW", "JSONL"})
    void takesDottedNamesEmptyVectorsAndLargeNumbers(FileFormat format) throws IOException {
        String json = "{\"a\": 18446744073709551615, \"b\": []}\n{\"a\": 1, \"b\": [1.5, 2]}";
        byte[] file = format == FileFormat.JSONL ? json.getBytes(UTF_8) : file(json, format);
        assertThat(importing()
                        .with(Map.of("b", "embedding"), Map.of(), Set.of())
                        .lines("a." + format, file)
                        .get(1))
                .isEqualTo("{'a':'18446744073709551615','embedding':null}");
        assertThat(importing().lines("a.jsonl", "{\"user.name\": \"x\"}")).endsWith("{'user_name':'x'}");
    }

    @Test
    void blobsStayBlobsThroughParquet() throws IOException {
        Map<String, String> files = Map.of("a.pdf", "A", "b.md", "B");
        assertThat(importing().lines("a.parquet", importing().convert(files, FileFormat.PARQUET)))
                .isEqualTo(importing().read(files).lines());
    }
}
