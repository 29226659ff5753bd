/// Object stores: a local folder or an S3 prefix behind one interface.
@NullMarked
package io.monodon.storage;

import org.jspecify.annotations.NullMarked;
