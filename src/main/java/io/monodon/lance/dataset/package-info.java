/// The engine's entry point: opens a table, queues its writers, and adds or overwrites rows.
@NullMarked
package io.monodon.lance.dataset;

import org.jspecify.annotations.NullMarked;
