/// The catalog's plain values: names, entries, callers and actions.
@NullMarked
package io.monodon.model;

import org.jspecify.annotations.NullMarked;
