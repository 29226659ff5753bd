/// Who is calling, and what they may do.
@NullMarked
package io.monodon.access;

import org.jspecify.annotations.NullMarked;
