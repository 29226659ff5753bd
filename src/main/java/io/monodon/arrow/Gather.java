package io.monodon.arrow;

import io.monodon.base.CacheLines;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/// Fills a vector with runs of rows from others of its type. Take, slice and concat are all this one copy.
public final class Gather {
    private static final int BITS_FOR_A_RUN = 512;
    private static final int TOUCHED_RUNS = 32;
    private static final int MOST_TOUCHED_BYTES = 1024;

    private final List<Slots> sources;
    private final Picks picks;
    private final Filler filler;
    /// Keeps the JIT from dropping loads whose only use is to fill the cache.
    @SuppressWarnings("UnusedVariable")
    private int touched;

    private Gather(List<Slots> sources, Picks picks, Filler filler) {
        this.sources = sources;
        this.picks = picks;
        this.filler = filler;
    }

    public static void into(FieldVector target, List<Slots> sources, Picks picks) {
        into(target, sources, picks, null);
    }

    /// @param reused where the bytes of strings go
    public static void into(FieldVector target, List<Slots> sources, Picks picks, @Nullable ReusedBuffer reused) {
        ArrowType type = target.getField().getType();
        Layout layout = Layout.of(type);
        try (var filler = new Filler(target, picks.rowCount())) {
            var gather = new Gather(sources, picks, filler);
            if (layout != Layout.NULL) {
                gather.bits(Slots::validity, gather.hasNoNulls(sources, 1));
            }
            switch (layout) {
                case NULL -> {}
                case BITS -> gather.bits(Slots::data, false);
                case FIXED -> gather.fixed(sources, filler.values(), Layout.width(type));
                case BYTES -> gather.bytes(filler.buffer(gather.offsets(), reused));
                case LIST -> {
                    gather.offsets();
                    gather.children(target, 0, reused);
                }
                case FIXED_LIST -> gather.vectors(target, Layout.width(type));
                case STRUCT -> gather.children(target, 1, reused);
            }
            filler.finish();
        }
    }

    private void bits(Function<Slots, MemorySegment> bitmap, boolean allSet) {
        MemorySegment target = filler.bitmap();
        if (allSet) {
            return;
        }
        long at = 0;
        for (int run = 0; run < picks.size(); run++) {
            int length = picks.length(run);
            if (picks.source(run) == Picks.NULLS) {
                Bits.clear(target, at, at + length);
            } else {
                Slots source = sources.get(picks.source(run));
                Objects.checkFromIndexSize(picks.start(run), length, source.count());
                Bits.copyClear(bitmap.apply(source), picks.start(run), target, at, length);
            }
            at += length;
        }
    }

    /// Whether the picked rows, of so many items each, are known to hold no null. Many short runs cost more than one
    /// look at the whole of their sources.
    private boolean hasNoNulls(List<Slots> holders, int items) {
        var counts = new int[holders.size()];
        long unseen = 0;
        for (int i = 0; i < counts.length; i++) {
            counts[i] = holders.get(i).count();
            unseen += holders.get(i).isKnownWithoutNulls() ? 0 : counts[i];
        }
        if (picks.size() < unseen / BITS_FOR_A_RUN || !picks.lieWithin(counts, items)) {
            return false;
        }
        for (int i = 0; i < counts.length; i++) {
            if (!holders.get(i).isKnownWithoutNulls() && holders.get(i).nextNull(0, counts[i]) < counts[i]) {
                return false;
            }
        }
        return true;
    }

    private long offsets() {
        MemorySegment offsets = filler.offsets();
        long end = 0;
        int row = 0;
        for (int run = 0; run < picks.size(); run++) {
            Slots source = picks.source(run) == Picks.NULLS ? null : sources.get(picks.source(run));
            int first = picks.start(run);
            long shift = source == null ? 0 : end - source.start(first);
            for (int i = 1; i <= picks.length(run); i++) {
                if (source != null) {
                    end = source.start(first + i) + shift;
                }
                filler.putEnd(offsets, row++, end);
            }
        }
        return end;
    }

    private void bytes(MemorySegment target) {
        long at = 0;
        for (int run = 0; run < picks.size(); run++) {
            if (picks.source(run) != Picks.NULLS) {
                Slots source = sources.get(picks.source(run));
                long from = source.start(picks.start(run));
                long size = source.start(picks.start(run) + picks.length(run)) - from;
                MemorySegment.copy(source.data(), from, target, at, size);
                at += size;
            }
        }
    }

    /// Copies rows of `width` bytes.
    private void fixed(List<Slots> holders, MemorySegment target, long width) {
        var data = new MemorySegment[holders.size()];
        Arrays.setAll(data, i -> holders.get(i).data());
        long at = 0;
        for (int run = 0; run < picks.size(); run++) {
            if (run % TOUCHED_RUNS == 0 && width > Long.BYTES) {
                touch(data, width, run);
            }
            long from = picks.start(run) * width;
            long size = picks.length(run) * width;
            if (picks.source(run) == Picks.NULLS) {
                target.asSlice(at, size).fill((byte) 0);
            } else {
                Buffers.copy(data[picks.source(run)], from, target, at, size);
            }
            at += size;
        }
    }

    private void touch(MemorySegment[] data, long width, int first) {
        int seen = 0;
        for (int run = first; run < Math.min(picks.size(), first + TOUCHED_RUNS); run++) {
            if (picks.source(run) != Picks.NULLS) {
                seen += CacheLines.touch(
                        data[picks.source(run)], picks.start(run) * width, (int) Math.min(width, MOST_TOUCHED_BYTES));
            }
        }
        touched += seen;
    }

    /// Vectors of numbers without nulls are copied as wide rows.
    private void vectors(FieldVector target, int length) {
        FieldVector child = target.getChildrenFromFields().getFirst();
        ArrowType item = child.getField().getType();
        long items = (long) picks.rowCount() * length;
        List<Slots> holders =
                sources.stream().map(source -> source.children().getFirst()).toList();
        if (Layout.of(item) != Layout.FIXED || items > Integer.MAX_VALUE || !hasNoNulls(holders, length)) {
            children(target, length, null);
            return;
        }
        try (var numbers = new Filler(child, (int) items)) {
            numbers.bitmap();
            fixed(holders, numbers.values(), (long) length * Layout.width(item));
            numbers.finish();
        }
    }

    private void children(FieldVector target, int itemsOfNull, @Nullable ReusedBuffer reused) {
        var items = new Picks(picks.size());
        for (int run = 0; run < picks.size(); run++) {
            long from = 0;
            long size = (long) picks.length(run) * itemsOfNull;
            if (picks.source(run) != Picks.NULLS) {
                Slots source = sources.get(picks.source(run));
                from = source.start(picks.start(run));
                size = source.start(picks.start(run) + picks.length(run)) - from;
            }
            if (size > Integer.MAX_VALUE) {
                throw Filler.tooLarge(target);
            }
            items.add(picks.source(run), (int) from, (int) size);
        }
        List<FieldVector> children = target.getChildrenFromFields();
        for (int i = 0; i < children.size(); i++) {
            var childSources = new ArrayList<Slots>(sources.size());
            for (Slots source : sources) {
                childSources.add(source.children().get(i));
            }
            into(children.get(i), childSources, items, reused);
        }
    }
}
