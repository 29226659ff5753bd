/// Indexes on plain values and on labels, and their use by filters.
@NullMarked
package io.monodon.lance.index.scalar;

import org.jspecify.annotations.NullMarked;
