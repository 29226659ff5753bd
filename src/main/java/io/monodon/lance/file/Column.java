package io.monodon.lance.file;

import static io.monodon.lance.encoding.Malformed.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Envelopes;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageRows;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.file.page.PlainRows;
import io.monodon.lance.file.v20.ArrayPage;
import io.monodon.lance.file.v21.PageLayouts;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.lance.proto.ContainerProto.StoredColumn;
import io.monodon.lance.proto.ContainerProto.StoredPage;
import io.monodon.lance.proto.PageProto.PageLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/// The pages of one column.
final class Column {
    /// A smaller page may be a remainder with few, untypical rows.
    private static final long TYPICAL_PAGE_BYTES = 1 << 20;

    private final Page[] pages;
    /// The first row of each page, then the column's length.
    private final long[] starts;

    private volatile double peakBytes = -1;
    private volatile long largestBlob = -1;

    Column(FileColumn column, StoredColumn stored) throws InvalidProtocolBufferException {
        List<StoredPage> filled = stored.getPagesList().stream()
                .filter(page -> page.getRowCount() != 0)
                .toList();
        pages = new Page[filled.size()];
        starts = new long[pages.length + 1];
        long items = 0;
        for (int i = 0; i < pages.length; i++) {
            PageSource source = column.sourceOf(filled.get(i));
            ByteString layout = Envelopes.contents(filled.get(i).getLayout());
            if (column.file().version() == FileVersion.V2_0) {
                ArrayLayout array = ArrayLayout.parseFrom(layout);
                pages[i] = ArrayPage.open(source, array, items);
                items += array.getLists().getItemCount();
            } else {
                pages[i] = PageLayouts.open(source, PageLayout.parseFrom(layout));
            }
            starts[i + 1] = Math.addExact(starts[i], source.rowCount());
        }
    }

    void plan(Fetch fetch, RowRanges rows) {
        forEachPage(rows, (page, part) -> page.plan(fetch, part));
    }

    void read(Fetch fetch, RowRanges rows, Assembler out) {
        forEachPage(rows, (page, part) -> page.read(fetch, part, out));
    }

    Optional<List<PlainRows>> inPlace(Fetch fetch, RowRanges rows, long width) {
        var runs = new ArrayList<PlainRows>();
        var plain = new AtomicBoolean(true);
        fetch.gather(() -> plan(fetch, rows));
        forEachPage(rows, (page, part) -> plain.set(plain.get() && page.inPlace(fetch, part, width, runs)));
        return plain.get() ? Optional.of(runs) : Optional.empty();
    }

    /// The decoded size of the column if every row were as large as in its densest page.
    double peakBytes(Values shape) {
        if (peakBytes < 0) {
            peakBytes = estimate(shape);
        }
        return peakBytes;
    }

    private double estimate(Values shape) {
        double total = 0;
        double peak = 0;
        for (int i = 0; i < pages.length; i++) {
            double bytes = (double) pages[i].decodedBytes(shape);
            total += bytes;
            if (bytes >= TYPICAL_PAGE_BYTES) {
                peak = Math.max(peak, bytes / (double) (starts[i + 1] - starts[i]) * (double) starts[pages.length]);
            }
        }
        return Math.max(total, peak);
    }

    /// The size of the largest blob in a column of descriptors.
    long largestBlob(Fetch fetch, StructValues shape) {
        if (largestBlob < 0) {
            long largest = 0;
            for (long start = 0; start < starts[pages.length]; start += Character.MAX_VALUE) {
                RowRanges rows = RowRanges.of(start, Math.min(start + Character.MAX_VALUE, starts[pages.length]));
                StructValues blobs = shape.newBuilder(null).as(StructValues.class);
                fetch.gather(() -> plan(fetch, rows));
                read(fetch, rows, Assembler.leafOnly(blobs));
                for (Optional<BlobDescriptor> blob : BlobDescriptor.all(blobs)) {
                    largest = Math.max(largest, blob.map(BlobDescriptor::size).orElse(0L));
                }
            }
            largestBlob = largest;
        }
        return largestBlob;
    }

    private void forEachPage(RowRanges rows, BiConsumer<Page, PageRows> action) {
        if (rows.size() == 0) {
            return;
        }
        require(rows.end(rows.size() - 1) <= starts[pages.length], "a column ends before the rows that it should have");
        long next = 0;
        for (int first = 0; first < rows.size(); ) {
            int found = Arrays.binarySearch(starts, Math.max(next, rows.start(first)));
            int page = found >= 0 ? found : -found - 2;
            next = starts[page + 1];
            int end = first + 1;
            while (end < rows.size() && rows.start(end) < next) {
                end++;
            }
            action.accept(pages[page], new PageRows(rows, first, end - first, starts[page], next));
            first = rows.end(end - 1) > next ? end - 1 : end;
        }
    }
}
