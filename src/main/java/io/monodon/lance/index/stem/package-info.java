/// The stemmers and stop words of the languages that a text index can be in.
@NullMarked
package io.monodon.lance.index.stem;

import org.jspecify.annotations.NullMarked;
