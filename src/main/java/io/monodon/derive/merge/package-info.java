/// Merges a branch into main: what each has changed since they parted, the rows that both have, and the Lance commit.
@NullMarked
package io.monodon.derive.merge;

import org.jspecify.annotations.NullMarked;
