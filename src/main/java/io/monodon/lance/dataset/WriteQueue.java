package io.monodon.lance.dataset;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/// The line in which this process's writers of one branch wait, so that they do not conflict with each other.
///
/// @param appends appends whose files are written; whichever gets its turn first commits them all
/// @param arriving appends whose files are being written
record WriteQueue(ReentrantLock turn, Queue<Appends.Waiting> appends, Set<Appends.Arriving> arriving) {
    WriteQueue() {
        this(new ReentrantLock(true), new ConcurrentLinkedQueue<>(), ConcurrentHashMap.newKeySet());
    }
}
