package io.monodon.lance.index.scalar;

import io.monodon.arrow.Batch;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.ValueReader;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.RadixSort;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.file.WrittenFile;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Lance's B-tree: all values with their row ids in sorted pages, and a file with each page's first and last value.
final class BTreeIndex extends KeyIndex {
    private static final String PAGES = "page_data.lance";
    private static final String LOOKUP = "page_lookup.lance";
    private static final String PAGE_ROWS_KEY = "batch_size";
    private static final int PAGE_ROWS = 4_096;
    private static final int LARGEST_PAGE_ROWS = 1 << 24;
    private static final ArrowType COUNT = new ArrowType.Int(32, false);

    BTreeIndex() {
        super(IndexKind.BTREE, "BTreeIndexDetails", 0);
    }

    /// @param least null, as `greatest` is then, when the page's ends do not bound its values
    private record Page(
            int number,
            RowRanges rows,
            long nulls,
            @Nullable Object least,
            @Nullable Object greatest) {}

    private record Lookup(List<Page> pages, long bytes) {}

    private record Entries(SortedKeys keys, long[] rowIds) {}

    @Override
    void write(SegmentBuild build) {
        Field key = keyField(build.column(), "values");
        var nulls = new AtomicLong();
        WrittenFile written;
        try (FileWriter writer = build.create(PAGES, new Schema(List.of(key, IDS)))) {
            forEachSorted(build, key, (values, _) -> nulls.addAndGet(values.getNullCount()), writer::write);
            written = writer.finish();
        }
        long rows = written.rowCount();
        var firsts = new RowRanges.Builder();
        var lasts = new RowRanges.Builder();
        for (long start = 0; start < rows; start += PAGE_ROWS) {
            firsts.add(start);
            lasts.add(Math.min(start + PAGE_ROWS, rows) - 1);
        }
        List<Field> fields = lookupFields(build.column());
        int pages = Math.toIntExact(Math.ceilDiv(rows, PAGE_ROWS));
        BufferAllocator allocator = build.execution().allocator();
        IntToLongFunction nullsIn = page -> Math.clamp(nulls.get() - (long) page * PAGE_ROWS, 0, PAGE_ROWS);
        try (FileReader sorted = FileReader.open(build.folder(), PAGES, written.size());
                FileWriter writer = build.create(LOOKUP, new Schema(fields))) {
            writer.putMetadata(PAGE_ROWS_KEY, Integer.toString(PAGE_ROWS));
            writer.write(pages, column -> switch (column) {
                case 0, 1 -> sorted.column("values").read((column == 0 ? firsts : lasts).build(), allocator);
                case 2 -> Vectors.integers(fields.get(column), pages, nullsIn, allocator);
                default -> Vectors.integers(fields.get(column), pages, page -> page, allocator);
            });
            writer.finish();
        }
    }

    private List<Field> lookupFields(IndexedColumn column) {
        return List.of(
                keyField(column, "min"),
                keyField(column, "max"),
                Field.notNullable("null_count", COUNT),
                Field.notNullable("page_idx", COUNT));
    }

    @Override
    long @Nullable [] find(Segment segment, KeyRanges wanted, long most, Execution execution) {
        var pages = new ArrayList<Page>();
        long certain = 0;
        for (Page page : pages(segment, execution)) {
            long values = page.rows().rowCount() - page.nulls();
            boolean possible = values > 0;
            if (page.least() != null && page.greatest() != null) {
                int cuts = wanted.cutsBelow(page.least());
                boolean uniform = cuts == wanted.cutsBelow(page.greatest());
                possible = !uniform || wanted.holdsAfter(cuts);
                certain += uniform && possible ? values : 0;
            }
            certain += wanted.nulls() ? page.nulls() : 0;
            if (possible || (wanted.nulls() && page.nulls() > 0)) {
                pages.add(page);
            }
        }
        if (certain > most) {
            return null;
        }
        LongStream.Builder found = LongStream.builder();
        for (Page page : pages) {
            Entries entries = entries(segment, page, execution);
            entries.keys().find(wanted, row -> found.add(entries.rowIds()[row]));
        }
        long[] rowIds = found.build().toArray();
        RadixSort.sort(rowIds);
        return rowIds;
    }

    /// Only the pages in which membership changes are read.
    @Override
    Tally count(Segment segment, KeyRanges wanted, Execution execution) {
        var found = new long[1];
        long all = 0;
        for (Page page : pages(segment, execution)) {
            long values = page.rows().rowCount() - page.nulls();
            all += page.rows().rowCount();
            if (values == 0
                    || (page.least() != null
                            && page.greatest() != null
                            && wanted.cutsBelow(page.least()) == wanted.cutsBelow(page.greatest()))) {
                found[0] += (wanted.nulls() ? page.nulls() : 0)
                        + (wanted.meets(page.least(), page.greatest()) ? values : 0);
            } else {
                entries(segment, page, execution).keys().find(wanted, _ -> found[0]++);
            }
        }
        return new Tally(found[0], all);
    }

    private List<Page> pages(Segment segment, Execution execution) {
        return segment.cached(LOOKUP, Lookup.class, () -> lookup(segment, execution), Lookup::bytes)
                .pages();
    }

    private Lookup lookup(Segment segment, Execution execution) {
        try (FileReader file = segment.open(LOOKUP)) {
            Map<String, String> metadata = file.schema().metadata();
            String size = metadata.getOrDefault(PAGE_ROWS_KEY, Integer.toString(PAGE_ROWS));
            if ("true".equals(metadata.get("range_partitioned"))
                    || !size.matches("[1-9]\\d{0,8}")
                    || Integer.parseInt(size) > LARGEST_PAGE_ROWS) {
                throw ErrorCode.UNSUPPORTED.error("Index '" + segment.name() + "' has pages that we cannot read");
            }
            try (FileReader data = segment.open(PAGES)) {
                return lookup(segment, file, Integer.parseInt(size), data.rowCount(), execution);
            }
        }
    }

    private Lookup lookup(Segment segment, FileReader file, int pageRows, long rowCount, Execution execution) {
        if (file.rowCount() != Math.ceilDiv(rowCount, pageRows)) {
            throw ErrorCode.UNSUPPORTED.error("Index '" + segment.name() + "' has pages of uneven sizes");
        }
        try (Batch batch = read(file, lookupFields(segment.column()), RowRanges.of(0, file.rowCount()), execution)) {
            List<Slots> columns = batch.slots();
            var pages = new ArrayList<Page>();
            for (int row = 0; row < batch.rowCount(); row++) {
                long number = columns.get(3).integer(row);
                if (number >= batch.rowCount()) {
                    throw ErrorCode.DAMAGED_FILE.error("Index '" + segment.name() + "' lacks its page " + number);
                }
                Object least = ValueReader.value(columns.get(0), row);
                Object greatest = ValueReader.value(columns.get(1), row);
                // The file puts a NaN with the sign bit first, where filters put every NaN last.
                boolean bounded = least != null && greatest != null && !least.equals(Double.NaN);
                pages.add(new Page(
                        (int) number,
                        RowRanges.of(number * pageRows, Math.min(rowCount, (number + 1) * pageRows)),
                        columns.get(2).integer(row),
                        bounded ? least : null,
                        bounded ? greatest : null));
            }
            return new Lookup(pages, batch.byteSize() + 256L * pages.size());
        }
    }

    private Entries entries(Segment segment, Page page, Execution execution) {
        return segment.cached(
                page.number(),
                Entries.class,
                () -> readEntries(segment, page, execution),
                loaded -> loaded.keys().bytes() + (long) Long.BYTES * loaded.rowIds().length);
    }

    private Entries readEntries(Segment segment, Page page, Execution execution) {
        try (FileReader file = segment.open(PAGES);
                FieldVector values = read(file, keyField(segment.column(), "values"), page.rows(), execution);
                FieldVector ids = read(file, IDS, page.rows(), execution)) {
            return new Entries(SortedKeys.of(values), new Slots(ids).integers(ids.getValueCount()));
        }
    }
}
