/// Rows as JSON objects, in and out.
@NullMarked
package io.monodon.arrow.json;

import org.jspecify.annotations.NullMarked;
