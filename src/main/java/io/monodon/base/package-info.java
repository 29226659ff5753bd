/// What every layer needs: errors, the memory budget, cancellation and the compute pool.
@NullMarked
package io.monodon.base;

import org.jspecify.annotations.NullMarked;
