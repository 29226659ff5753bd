/// Lance data files: the container, and the reading and writing of whole fields.
@NullMarked
package io.monodon.lance.file;

import org.jspecify.annotations.NullMarked;
