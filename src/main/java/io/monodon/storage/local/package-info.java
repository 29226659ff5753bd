/// Folders on local disk.
@NullMarked
package io.monodon.storage.local;

import org.jspecify.annotations.NullMarked;
