package io.monodon.base;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Objects;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/// The Java heap, where work keeps scratch space that nothing counts.
public final class Heap {
    private static final double TIGHT_SHARE = 0.8;

    private Heap() {}

    /// Calls `action` after each collection that leaves the heap nearly full.
    public static void whenTight(Runnable action) {
        List<String> pools = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getName)
                .toList();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector)
                    .addNotificationListener(
                            (notice, _) -> {
                                var after = GarbageCollectionNotificationInfo.from((CompositeData) notice.getUserData())
                                        .getGcInfo()
                                        .getMemoryUsageAfterGc();
                                long used = pools.stream()
                                        .map(after::get)
                                        .filter(Objects::nonNull)
                                        .mapToLong(usage -> usage.getUsed())
                                        .sum();
                                if (used > Runtime.getRuntime().maxMemory() * TIGHT_SHARE) {
                                    action.run();
                                }
                            },
                            null,
                            null);
        }
    }
}
