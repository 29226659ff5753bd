/// Batches of Arrow vectors, and the copying, slicing and reading of their buffers.
///
/// Inside the engine a dictionary column holds its plain values. Its field has the value type and keeps the
/// dictionary encoding as a mark, from which files and IPC streams encode it again.
@NullMarked
package io.monodon.arrow;

import org.jspecify.annotations.NullMarked;
