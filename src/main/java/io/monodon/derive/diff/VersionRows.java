package io.monodon.derive.diff;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Reads the rows of one version by their addresses. Its columns are the top-level ones, and the row id.
public interface VersionRows {
    /// The rows at these positions, in their order.
    BatchStream read(long part, List<String> columns, RoaringBitmap rows, Execution execution);

    /// How many of a part's rows make a batch of a good size.
    int step(long part, List<String> columns);

    /// The rows of one part after another, in the order of their addresses.
    default BatchStream read(Places places, List<String> columns, Execution execution) {
        Iterator<Map.Entry<Long, RoaringBitmap>> parts =
                places.byPart().entrySet().iterator();
        var open = new ArrayDeque<BatchStream>();
        Supplier<@Nullable Batch> next = () -> {
            while (!open.isEmpty() || parts.hasNext()) {
                if (open.isEmpty()) {
                    Map.Entry<Long, RoaringBitmap> part = parts.next();
                    open.add(read(part.getKey(), columns, part.getValue(), execution));
                }
                Batch batch = open.element().next();
                if (batch != null) {
                    return batch;
                }
                open.remove().close();
            }
            return null;
        };
        return Batches.stream(schema(columns), next, () -> open.forEach(BatchStream::close));
    }

    Schema schema(List<String> columns);

    /// The rows at addresses in any order, where [RowAddress#NONE] gives nulls.
    default Batch take(long[] addresses, List<String> columns, Execution execution) {
        long[] sorted = Arrays.stream(addresses)
                .filter(address -> address != RowAddress.NONE)
                .toArray();
        Arrays.sort(sorted);
        var places = new Places();
        Arrays.stream(sorted).forEach(places::add);
        long[] distinct =
                places.count() == sorted.length ? sorted : places.addresses().toArray();
        var read = new ArrayList<Batch>();
        try (BatchStream batches = read(places, columns, execution)) {
            var starts = new TreeMap<Integer, Integer>();
            for (int rows = 0; rows < distinct.length; rows += read.getLast().rowCount()) {
                starts.put(rows, read.size());
                read.add(requireNonNull(batches.next()));
            }
            var picks = new Picks();
            for (long address : addresses) {
                int row = Arrays.binarySearch(distinct, address);
                Map.Entry<Integer, Integer> batch = starts.floorEntry(row);
                picks.add(batch == null ? Picks.NULLS : batch.getValue(), batch == null ? 0 : row - batch.getKey(), 1);
            }
            List<Field> fields = batches.schema().getFields();
            return Batches.build(
                    fields.size(),
                    addresses.length,
                    i -> Vectors.gather(
                            fields.get(i),
                            read.stream().map(batch -> batch.column(i)).toList(),
                            picks,
                            execution.allocator()));
        } finally {
            read.forEach(Batch::close);
        }
    }
}
