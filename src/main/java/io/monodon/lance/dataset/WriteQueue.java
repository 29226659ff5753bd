package io.monodon.lance.dataset;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;

/// The line in which this process's writers of one branch wait, so that they do not conflict with each other.
///
/// @param appends appends that are ready; whichever gets its turn first commits them all
record WriteQueue(ReentrantLock turn, BlockingQueue<Appends.Waiting> appends) {
    WriteQueue() {
        this(new ReentrantLock(true), new LinkedBlockingQueue<>());
    }
}
