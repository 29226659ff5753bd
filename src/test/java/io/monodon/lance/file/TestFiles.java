package io.monodon.lance.file;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.RowRanges;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.storage.StoredFile;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.RandomData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/// Writes and reads single files in a folder.
record TestFiles(Path folder, BufferAllocator allocator) {
    String write(Schema schema, FileVersion version, List<Batch> batches) {
        String name = UUID.randomUUID() + ".lance";
        try (var writer = new FileWriter(new LocalStore(folder), name, LanceSchema.of(schema), version, allocator)) {
            batches.forEach(writer::write);
            writer.finish();
        }
        return name;
    }

    FileReader open(String name) {
        return FileReader.open(new LocalStore(folder), name, 0);
    }

    /// Opens a file that has no side files.
    static FileReader open(StoredFile file) {
        return FileReader.open(file, _ -> {
            throw new IllegalStateException("File " + file.name() + " was opened without its folder");
        });
    }

    byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(folder.resolve(name));
    }

    Batch read(FileReader file, RowRanges rows) {
        List<LanceField> fields = file.schema().fields();
        return Batches.build(
                fields.size(), rows.rowCount(), i -> file.column(fields.get(i)).read(rows, allocator));
    }

    List<List<Object>> rows(FileReader file, RowRanges rows) {
        try (Batch batch = read(file, rows)) {
            return RandomData.rows(batch);
        }
    }

    /// Ranges of rows that are short or long, and close together or far apart.
    static RowRanges someRows(int rowCount, Random random) {
        var rows = new RowRanges.Builder();
        int longestGap = 1 + random.nextInt(random.nextBoolean() ? 4 : rowCount + 1);
        int longest = 1 + random.nextInt(random.nextBoolean() ? 3 : rowCount + 1);
        for (int row = random.nextInt(longestGap); row < rowCount; row += 1 + random.nextInt(longestGap)) {
            int end = Math.min(rowCount, row + 1 + random.nextInt(longest));
            rows.add(row, end);
            row = end;
        }
        return rows.build();
    }

    static <T> List<T> pick(List<T> all, RowRanges rows) {
        return IntStream.range(0, rows.size())
                .mapToObj(range -> all.subList((int) rows.start(range), (int) rows.end(range)))
                .flatMap(List::stream)
                .toList();
    }
}
