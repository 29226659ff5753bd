/// Puts the rows of a stream in order, by their keys or by a given permutation.
@NullMarked
package io.monodon.arrow.sort;

import org.jspecify.annotations.NullMarked;
