package io.monodon.lance.file.page;

import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The bytes of one read of a file.
///
/// For a file that is not mapped, pages say what they [#want], and all of it is fetched in one round. What a page wants
/// may depend on bytes that it has just got, such as its chunk table, so rounds repeat until nothing is missing.
public final class Fetch {
    private final StoredFile file;
    /// By position. No range lies within another, so the last to start before a position also reaches furthest.
    private final TreeMap<Long, MemorySegment> fetched = new TreeMap<>();

    private final List<ByteRange> wanted = new ArrayList<>();

    public Fetch(StoredFile file) {
        this.file = file;
    }

    /// Runs the rounds of a plan, which calls [#want].
    public void gather(Runnable plan) {
        if (file.isMapped()) {
            return;
        }
        for (plan.run(); !wanted.isEmpty(); plan.run()) {
            List<ByteRange> ranges = joinWanted();
            List<MemorySegment> parts = file.read(ranges);
            for (int i = 0; i < ranges.size(); i++) {
                ByteRange range = ranges.get(i);
                fetched.subMap(range.position(), range.end())
                        .entrySet()
                        .removeIf(part -> part.getKey() + part.getValue().byteSize() <= range.end());
                fetched.put(range.position(), parts.get(i));
            }
        }
    }

    /// Whether these bytes are at hand. If not, the next round fetches them.
    public boolean want(ByteRange range) {
        file.checkRange(range.position(), range.length());
        boolean ready = range.length() == 0 || find(range) != null;
        if (!ready) {
            wanted.add(range);
        }
        return ready;
    }

    public MemorySegment read(ByteRange range) {
        MemorySegment known = fetched.isEmpty() ? null : find(range);
        if (known != null) {
            return known;
        }
        return range.length() == 0 ? MemorySegment.NULL : file.read(range.position(), range.length());
    }

    /// The bytes of a buffer from one offset to another.
    public static ByteRange within(ByteRange buffer, long start, long end) {
        Objects.checkFromToIndex(start, end, buffer.length());
        return new ByteRange(buffer.position() + start, end - start);
    }

    private @Nullable MemorySegment find(ByteRange range) {
        Map.Entry<Long, MemorySegment> part = fetched.floorEntry(range.position());
        return part != null && range.end() <= part.getKey() + part.getValue().byteSize()
                ? part.getValue().asSlice(range.position() - part.getKey(), range.length())
                : null;
    }

    private List<ByteRange> joinWanted() {
        wanted.sort(Comparator.comparingLong(ByteRange::position));
        var joined = new ArrayList<ByteRange>();
        for (ByteRange range : wanted) {
            if (joined.isEmpty() || joined.getLast().end() < range.position()) {
                joined.add(range);
            } else if (joined.getLast().end() < range.end()) {
                long start = joined.removeLast().position();
                joined.add(new ByteRange(start, range.end() - start));
            }
        }
        wanted.clear();
        return joined;
    }
}
