/// Turns SQL text into syntax trees, in which names have no meanings yet.
@NullMarked
package io.monodon.lance.expr.parse;

import org.jspecify.annotations.NullMarked;
