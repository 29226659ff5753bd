package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.JsonbEncoder;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.lance.schema.Blobs;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// Tar archives in which neighbouring files with one stem make a row, and their extensions name its columns.
record WebDatasetInput(ColumnNaming naming, Execution execution) implements RowInput {
    private static final String KEY = "key";
    private static final int MOST_COLUMNS = 1000;

    /// A member's path up to the first dot of its name, and the rest.
    private static final Pattern MEMBER = Pattern.compile("((?:.*/)?[^./]+)\\.([^/]+)");

    @Override
    public void describe(
            List<Upload> files, Function<String, Optional<Field>> given, BiConsumer<Upload, Schema> found) {
        for (Upload file : files) {
            try (BatchStream none = naming.apply(Batches.stream(columnsOf(file), List.of()), execution.allocator())) {
                found.accept(file, none.schema());
            }
        }
    }

    private Schema columnsOf(Upload file) {
        var extensions = new LinkedHashSet<>(List.of(KEY));
        int widest = 0;
        try (var samples = new Samples(file)) {
            for (Map<String, byte[]> sample = samples.next(); sample != null; sample = samples.next()) {
                execution.cancellation().check();
                extensions.addAll(sample.keySet());
                widest = Math.max(widest, sample.size() - 1);
                if (extensions.size() > MOST_COLUMNS) {
                    throw ErrorCode.LIMIT_EXCEEDED.error(
                            file.name() + " passes the limit of " + MOST_COLUMNS + " extensions");
                }
            }
        }
        if (widest < 2) {
            throw ErrorCode.INVALID_INPUT.error(
                    file.name() + " is no WebDataset archive, since no two of its files share a stem; unpack it first");
        }
        return new Schema(extensions.stream().map(WebDatasetInput::column).toList());
    }

    private static Field column(String extension) {
        return Fields.named(
                switch (extension.substring(extension.lastIndexOf('.') + 1)) {
                    case KEY, "txt", "text", "caption", "transcript" -> Types.TEXT;
                    case "cls", "class", "index" -> Types.BIGINT;
                    case "json" -> Types.JSON;
                    default -> BlobInput.CONTENT;
                },
                extension);
    }

    @Override
    public BatchStream read(Upload file, Schema table) {
        Schema columns = columnsOf(file);
        var samples = new Samples(file);
        Supplier<@Nullable List<?>> rows = () -> {
            Map<String, byte[]> sample = samples.next();
            return sample == null
                    ? null
                    : columns.getFields().stream()
                            .map(column -> file.<@Nullable Object>reading(
                                    () -> ", " + new String(requireNonNull(sample.get(KEY)), UTF_8) + "."
                                            + column.getName(),
                                    () -> value(column, sample.get(column.getName()))))
                            .toList();
        };
        return naming.apply(RowBatches.of(columns, rows, samples::close, execution), execution.allocator());
    }

    private static @Nullable Object value(Field column, byte @Nullable [] bytes) throws IOException {
        if (bytes == null || Blobs.isStruct(column)) {
            return bytes == null ? null : BlobInput.blob(bytes);
        }
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        if (Types.isJson(column)) {
            return ByteString.copyFrom(JsonbEncoder.encode(text));
        }
        return column.getType() instanceof ArrowType.Int ? Long.valueOf(text.strip()) : text;
    }

    private static final class Samples implements AutoCloseable {
        private final Upload file;
        private final InputStream bytes;
        private final Archive members;
        private @Nullable Matcher member;

        Samples(Upload file) {
            this.file = file;
            bytes = file.reading(() -> "", () -> new BufferedInputStream(file.open()));
            members = new Archive(bytes, null);
        }

        /// Each member's bytes by its extension, with the stem as [#KEY], or null after the last.
        @Nullable
        Map<String, byte[]> next() {
            return file.<@Nullable Map<String, byte[]>>reading(() -> "", () -> {
                Matcher next = member == null ? nextMember() : member;
                if (next == null) {
                    return null;
                }
                String stem = next.group(1);
                var sample = new LinkedHashMap<>(Map.of(KEY, stem.getBytes(UTF_8)));
                for (; next != null && next.group(1).equals(stem); next = nextMember()) {
                    if (sample.put(
                                            next.group(2).toLowerCase(Locale.ROOT),
                                            BlobInput.bytesOf(next.group(), members.content()))
                                    != null
                            || sample.size() > MOST_COLUMNS) {
                        throw ErrorCode.INVALID_INPUT.error(next.group() + " is one file too many for its row");
                    }
                }
                member = next;
                return sample;
            });
        }

        private @Nullable Matcher nextMember() throws IOException {
            for (String name = members.next(); name != null; name = members.next()) {
                Matcher parts = MEMBER.matcher(name);
                if (!Folder.isLeftover(name) && parts.matches()) {
                    return parts;
                }
            }
            return null;
        }

        @Override
        public void close() {
            IOUtils.closeQuietly(bytes);
        }
    }
}
