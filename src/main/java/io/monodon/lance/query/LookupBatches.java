package io.monodon.lance.query;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A batch for each lookup. Those of a long read are made side by side.
final class LookupBatches implements BatchStream {
    private final Lookups lookups;
    private final Schema schema;
    private final Function<Lookup, Batch> make;
    private final Deque<Batch> ready = new ArrayDeque<>();

    LookupBatches(Lookups lookups, Schema schema, Function<Lookup, Batch> make) {
        this.lookups = lookups;
        this.schema = schema;
        this.make = make;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        if (ready.isEmpty()) {
            makeWave();
        }
        return ready.poll();
    }

    private void makeWave() {
        List<Lookup> wave = lookups.nextWave();
        var made = new Batch[wave.size()];
        try {
            if (lookups.isRemote()) {
                Workers.forEach(wave.size(), wave.size(), i -> wave.get(i).readAll());
            }
            Workers.forEach(wave.size(), i -> made[i] = make.apply(wave.get(i)));
        } finally {
            wave.forEach(Lookup::close);
            for (Batch batch : made) {
                if (batch != null) {
                    ready.add(batch);
                }
            }
        }
    }

    @Override
    public void close() {
        ready.forEach(Batch::close);
        ready.clear();
        lookups.close();
    }
}
