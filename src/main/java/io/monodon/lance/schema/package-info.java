/// Schemas with Lance's field ids, blobs and JSON columns, and the fitting of uploads to them.
@NullMarked
package io.monodon.lance.schema;

import org.jspecify.annotations.NullMarked;
