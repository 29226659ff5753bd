package io.monodon.lance.batch;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// Fills a vector with runs of rows from others of its type. Take, slice and concat are all this one copy.
final class Gather {
    private static final int BITS_FOR_A_RUN = 512;

    private final List<Slots> sources;
    private final Picks picks;
    private final Filler filler;

    private Gather(List<Slots> sources, Picks picks, Filler filler) {
        this.sources = sources;
        this.picks = picks;
        this.filler = filler;
    }

    static void into(FieldVector target, List<Slots> sources, Picks picks) {
        ArrowType type = target.getField().getType();
        Layout layout = Layout.of(type);
        try (var filler = new Filler(target, picks.rowCount())) {
            var gather = new Gather(sources, picks, filler);
            if (layout != Layout.NULL) {
                gather.bits(Slots::validity);
            }
            switch (layout) {
                case NULL -> {}
                case BITS -> gather.bits(Slots::data);
                case FIXED -> gather.bytes(filler.values(), Layout.width(type));
                case BYTES -> gather.bytes(filler.buffer(gather.offsets()), 0);
                case LIST -> {
                    gather.offsets();
                    gather.children(target, 0);
                }
                case FIXED_LIST -> gather.children(target, Layout.width(type));
                case STRUCT -> gather.children(target, 1);
            }
            filler.finish();
        }
    }

    private void bits(Function<Slots, MemorySegment> bitmap) {
        MemorySegment target = filler.bitmap();
        if (areAllSet(bitmap)) {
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

    /// Many short runs cost more than one look at the whole of their sources.
    private boolean areAllSet(Function<Slots, MemorySegment> bitmap) {
        var counts = new int[sources.size()];
        long bits = 0;
        for (int i = 0; i < counts.length; i++) {
            counts[i] = sources.get(i).count();
            bits += counts[i];
        }
        if (picks.size() < bits / BITS_FOR_A_RUN) {
            return false;
        }
        for (int i = 0; i < counts.length; i++) {
            if (Bits.nextClear(bitmap.apply(sources.get(i)), 0, counts[i]) < counts[i]) {
                return false;
            }
        }
        for (int run = 0; run < picks.size(); run++) {
            if (picks.source(run) == Picks.NULLS) {
                return false;
            }
            Objects.checkFromIndexSize(picks.start(run), picks.length(run), counts[picks.source(run)]);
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

    private void bytes(MemorySegment target, int bytesOfNull) {
        long at = 0;
        for (int run = 0; run < picks.size(); run++) {
            long size;
            if (picks.source(run) == Picks.NULLS) {
                size = (long) picks.length(run) * bytesOfNull;
                target.asSlice(at, size).fill((byte) 0);
            } else {
                Slots source = sources.get(picks.source(run));
                long from = source.start(picks.start(run));
                size = source.start(picks.start(run) + picks.length(run)) - from;
                if (size == Long.BYTES) {
                    // Scattered rows miss the cache, and plain loads can wait for it side by side.
                    target.set(JAVA_LONG_UNALIGNED, at, source.data().get(JAVA_LONG_UNALIGNED, from));
                } else if (size == Integer.BYTES) {
                    target.set(JAVA_INT_UNALIGNED, at, source.data().get(JAVA_INT_UNALIGNED, from));
                } else {
                    MemorySegment.copy(source.data(), from, target, at, size);
                }
            }
            at += size;
        }
    }

    private void children(FieldVector target, int itemsOfNull) {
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
            into(children.get(i), childSources, items);
        }
    }
}
