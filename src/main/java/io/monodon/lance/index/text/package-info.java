/// Lance's inverted index: tokens, its files, and BM25 scoring.
@NullMarked
package io.monodon.lance.index.text;

import org.jspecify.annotations.NullMarked;
