package io.monodon.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.storage.ByteRange;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectStoreContract;
import io.monodon.storage.ObjectWriter;
import io.monodon.storage.StoredFile;
import io.monodon.testing.FaultyProxy;
import io.monodon.testing.FaultyProxy.Fault;
import io.monodon.testing.S3;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// S3 with 20 ms added to every request, and with faults.
class DistantS3StoreTest extends ObjectStoreContract {
    @AutoClose
    private static final FaultyProxy PROXY = new FaultyProxy(S3.shared().port(), Duration.ofMillis(20));

    @Override
    protected ObjectStore newStore() {
        return S3.shared().open(S3.shared().newLocation(), PROXY.url(), 64 << 20);
    }

    @Test
    void joinsNearRangesFetchesFarOnesTogetherAndCachesBoth() {
        ObjectStore store = newStore();
        store.put("f", new byte[16 << 20]);
        StoredFile file = store.open("f", 16 << 20);
        List<ByteRange> near = IntStream.range(0, 100)
                .mapToObj(i -> new ByteRange(i * 10_000L, 8))
                .toList();
        List<ByteRange> far = IntStream.range(2, 16)
                .mapToObj(i -> new ByteRange((long) i << 20, 8))
                .toList();
        assertThat(PROXY.count(() -> file.read(near))).isEqualTo(1);
        assertThat(PROXY.count(() -> file.read(far))).isEqualTo(far.size());
        assertThat(PROXY.mostInFlight()).isGreaterThan(1);
        assertThat(PROXY.count(() -> Stream.of(near, far).forEach(file::read))).isZero();
    }

    @Test
    void asksForNoByteAgainHoweverLaterReadsAreCut() {
        ObjectStore store = newStore();
        var random = new Random(3);
        var bytes = new byte[3_000_000];
        random.nextBytes(bytes);
        store.put("f", bytes);
        store.put("g", new byte[bytes.length]);
        StoredFile file = store.open("f", bytes.length);
        StoredFile other = store.open("g", bytes.length);
        IntConsumer readAnywhere = _ -> {
            int start = random.nextInt(bytes.length);
            int end = Math.min(bytes.length, start + random.nextInt(400_000));
            assertThat(file.read(start, end - start).toArray(ValueLayout.JAVA_BYTE))
                    .isEqualTo(Arrays.copyOfRange(bytes, start, end));
        };

        IntStream.range(0, 15).forEach(readAnywhere);
        file.read(IntStream.range(0, 30)
                .mapToObj(i -> new ByteRange(i * 100_000L, 100_000))
                .toList());
        assertThat(PROXY.count(() -> IntStream.range(0, 100).forEach(readAnywhere)))
                .isZero();
        assertThat(other.read(0, 100).toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void keepsNoMoreThanItsCacheHolds() {
        ObjectStore store = S3.shared().open(S3.shared().newLocation(), PROXY.url(), 1 << 20);
        store.put("f", new byte[4 << 20]);
        StoredFile file = store.open("f", 4 << 20);
        Runnable scan = () -> IntStream.range(0, 8).forEach(i -> file.read((long) i << 19, 1 << 19));
        scan.run();
        assertThat(PROXY.count(scan)).isGreaterThanOrEqualTo(6);
    }

    @Test
    void retriesReadsThatFailOrBreakOff() {
        ObjectStore store = newStore();
        var bytes = new byte[300_000];
        new Random(2).nextBytes(bytes);
        store.put("f", bytes);
        PROXY.failNext(Fault.BUSY, Fault.CUT_BODY, Fault.LOST_REPLY);
        assertThat(store.open("f", bytes.length).read(0, bytes.length).toArray(ValueLayout.JAVA_BYTE))
                .isEqualTo(bytes);
        PROXY.failNext(Fault.CUT_BODY);
        assertThat(store.read("f")).isEqualTo(bytes);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONFLICT", "LOST_REPLY", "BUSY"})
    void learnsWhoWonAConditionalPutDespite(Fault fault) {
        ObjectStore store = newStore();
        store.checkWritable();
        PROXY.failNext(fault);
        assertThat(store.putIfAbsent("v", new byte[] {1})).isTrue();
        PROXY.failNext(fault);
        assertThat(store.putIfAbsent("v", new byte[] {2})).isFalse();
        assertThat(store.read("v")).containsExactly(1);
    }

    @Test
    void refusesToWriteWhereAConditionalPutSucceedsTwice() {
        ObjectStore store = newStore();
        PROXY.failNext(Fault.PRETEND, Fault.PRETEND);
        assertThatThrownBy(() -> store.child("t").put("a", new byte[1])).hasMessageContaining("is read-only");
        assertThatThrownBy(() -> store.create("b")).hasMessageContaining("does not honour If-None-Match");
        assertThat(store.list("")).isEmpty();
    }

    @Test
    void abortsAnUploadInPartsThatWasNotCommitted() {
        ObjectStore store = newStore();
        try (ObjectWriter writer = store.create("half")) {
            writer.write(MemorySegment.ofArray(new byte[9 << 20]));
            assertThat(PROXY.count(writer::close)).isPositive();
        }
        assertThat(store.stat("half")).isEmpty();
    }
}
