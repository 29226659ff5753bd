/// Typed expressions, and their evaluation on a batch of rows.
@NullMarked
package io.monodon.lance.expr.eval;

import org.jspecify.annotations.NullMarked;
