/// Builds, replaces and drops indexes, and brings them up to date.
@NullMarked
package io.monodon.lance.dataset.indexing;

import org.jspecify.annotations.NullMarked;
