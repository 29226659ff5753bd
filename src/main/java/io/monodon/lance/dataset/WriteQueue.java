package io.monodon.lance.dataset;

import static java.util.Objects.requireNonNull;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/// The line in which this process's writers of one branch wait, so that they do not conflict with each other.
///
/// @param appends appends that are ready; whichever gets its turn first commits them all
/// @param arriving appends that are being read
/// @param returning the writers of the last commit of appends, who often come straight back
record WriteQueue(
        ReentrantLock turn,
        Queue<Appends.Waiting> appends,
        Set<Appends.Arriving> arriving,
        AtomicReference<Appends.Arriving> returning) {
    WriteQueue() {
        this(
                new ReentrantLock(true),
                new ConcurrentLinkedQueue<>(),
                ConcurrentHashMap.newKeySet(),
                new AtomicReference<>(new Appends.Arriving(0, 0)));
    }

    Appends.Arriving lastWriters() {
        return requireNonNull(returning.get());
    }
}
