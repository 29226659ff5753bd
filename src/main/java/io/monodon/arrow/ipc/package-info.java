/// Arrow's stream and file formats, for uploads, replies and batches that spill to disk.
@NullMarked
package io.monodon.arrow.ipc;

import org.jspecify.annotations.NullMarked;
