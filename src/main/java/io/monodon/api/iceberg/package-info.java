/// The routes of Iceberg REST and of Polaris's generic tables: decode, call one use case, encode.
@NullMarked
package io.monodon.api.iceberg;

import org.jspecify.annotations.NullMarked;
