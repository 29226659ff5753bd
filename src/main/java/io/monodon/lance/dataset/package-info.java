/// The engine's entry point: [io.monodon.lance.dataset.Engine] opens a table, and each operation on it is one class.
@NullMarked
package io.monodon.lance.dataset;

import org.jspecify.annotations.NullMarked;
