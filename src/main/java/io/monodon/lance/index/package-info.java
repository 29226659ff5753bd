/// What all indexes share: requests, builds, and the segments that a query may use.
@NullMarked
package io.monodon.lance.index;

import org.jspecify.annotations.NullMarked;
