/// The bytes of blobs, which lie outside the pages: in the data file, in side files or in external objects.
@NullMarked
package io.monodon.lance.file.blob;

import org.jspecify.annotations.NullMarked;
