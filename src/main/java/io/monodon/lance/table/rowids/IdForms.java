package io.monodon.lance.table.rowids;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import io.monodon.arrow.RowRanges;
import io.monodon.lance.proto.TableProto.IdArray;
import io.monodon.lance.proto.TableProto.IdSegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Chooses among the forms in which a manifest can hold row ids. Every later manifest repeats them, so size counts.
public final class IdForms {
    /// Ascending ids get a form for each stretch of this many, within which an id takes two bytes.
    public static final int BLOCK_IDS = 1 << 16;

    /// About what one range takes once stored, and what the other forms take beside their values.
    private static final long RANGE_BYTES = 12;

    private static final long HEADER_BYTES = 20;

    private IdForms() {}

    private enum Form {
        RANGES,
        HOLES,
        MASK,
        LIST;

        long bytes(long runs, long ids, long span) {
            return switch (this) {
                case RANGES -> RANGE_BYTES * runs;
                case HOLES -> HEADER_BYTES + Short.BYTES * (span - ids);
                case MASK -> HEADER_BYTES + span / Byte.SIZE;
                case LIST -> HEADER_BYTES + Short.BYTES * ids;
            };
        }

        static Form smallest(long runs, long ids, long span) {
            return Collections.min(List.of(values()), Comparator.comparingLong(form -> form.bytes(runs, ids, span)));
        }
    }

    /// About what a block takes whose `ids` lie in `runs`, and within `span` from the first to the last.
    public static long bytes(long runs, long ids, long span) {
        return Form.smallest(runs, ids, span).bytes(runs, ids, span);
    }

    static List<IdSegment> smallest(Runs ids) {
        boolean ascending = IntStream.range(1, ids.runCount()).allMatch(run -> ids.first(run) >= ids.end(run - 1));
        // Lance applies one segment's holes to the ids of the others too, so segments that interleave have none.
        List<IdSegment> segments = ascending ? inBlocks(ids) : ranges(ids, 0, ids.runCount());
        long bytes = segments.stream()
                .mapToLong(segment -> 2 + segment.getSerializedSize())
                .sum();
        if (bytes <= HEADER_BYTES + (long) Integer.BYTES * ids.rowCount()) {
            return segments;
        }
        IdArray array = array(ids.get(RowRanges.of(0, ids.rowCount())));
        IdSegment.Builder whole = IdSegment.newBuilder();
        return bytes <= array.getSerializedSize()
                ? segments
                : List.of((ascending ? whole.setSorted(array) : whole.setUnsorted(array)).build());
    }

    private static List<IdSegment> inBlocks(Runs ids) {
        var segments = new ArrayList<IdSegment>();
        for (int from = 0, to; from < ids.runCount(); from = to) {
            to = from + 1;
            while (to < ids.runCount() && ids.end(to) - ids.first(from) <= BLOCK_IDS) {
                to++;
            }
            segments.addAll(block(ids, from, to));
        }
        return segments;
    }

    private static List<IdSegment> block(Runs ids, int from, int to) {
        long start = ids.first(from);
        long end = ids.end(to - 1);
        RowRanges rows = RowRanges.of(ids.start(from), ids.start(to));
        IdSegment.Builder segment = IdSegment.newBuilder();
        return switch (Form.smallest(to - from, rows.rowCount(), end - start)) {
            case RANGES -> ranges(ids, from, to);
            case LIST -> List.of(segment.setSorted(array(ids.get(rows))).build());
            case HOLES -> {
                long[] holes = IntStream.range(from + 1, to)
                        .mapToObj(run -> LongStream.range(ids.end(run - 1), ids.first(run)))
                        .flatMapToLong(gap -> gap)
                        .toArray();
                segment.getHoledBuilder().setStart(start).setEnd(end).setHoles(array(holes));
                yield List.of(segment.build());
            }
            case MASK -> {
                var present = new BitSet();
                for (int run = from; run < to; run++) {
                    present.set((int) (ids.first(run) - start), (int) (ids.end(run) - start));
                }
                segment.getMaskedBuilder()
                        .setStart(start)
                        .setEnd(end)
                        .setPresent(ByteString.copyFrom(present.toByteArray()));
                yield List.of(segment.build());
            }
        };
    }

    private static List<IdSegment> ranges(Runs ids, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(run -> range(ids.first(run), ids.length(run)))
                .toList();
    }

    public static IdSegment range(long start, long length) {
        return IdSegment.newBuilder()
                .setRange(IdSegment.Span.newBuilder().setStart(start).setEnd(start + length))
                .build();
    }

    private static IdArray array(long[] values) {
        LongSummaryStatistics bounds = Arrays.stream(values).summaryStatistics();
        long spread = bounds.getMax() - bounds.getMin();
        int width = spread < BLOCK_IDS ? Short.BYTES : spread <= Integer.MAX_VALUE ? Integer.BYTES : Long.BYTES;
        long base = width == Long.BYTES ? 0 : bounds.getMin();
        ByteBuffer bytes = ByteBuffer.allocate(values.length * width).order(LITTLE_ENDIAN);
        for (long value : values) {
            switch (width) {
                case Short.BYTES -> bytes.putShort((short) (value - base));
                case Integer.BYTES -> bytes.putInt((int) (value - base));
                default -> bytes.putLong(value);
            }
        }
        IdArray.Packed.Builder packed =
                IdArray.Packed.newBuilder().setBase(base).setValues(ByteString.copyFrom(bytes.array()));
        return (switch (width) {
                    case Short.BYTES -> IdArray.newBuilder().setShorts(packed);
                    case Integer.BYTES -> IdArray.newBuilder().setInts(packed);
                    default -> IdArray.newBuilder().setLongs(packed);
                })
                .build();
    }
}
