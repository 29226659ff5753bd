/// Values that are computed from a table's own, such as embeddings.
@NullMarked
package io.monodon.derived;

import org.jspecify.annotations.NullMarked;
