/// Schemas with Lance's field ids, and batches of Arrow vectors with the operations that the engine needs on them.
///
/// Inside the engine a dictionary column holds its plain values. Its field has the value type and keeps the
/// dictionary encoding as a mark, from which files and IPC streams encode it again.
@NullMarked
package io.monodon.lance.batch;

import org.jspecify.annotations.NullMarked;
