/// S3 and the services that speak its protocol.
@NullMarked
package io.monodon.storage.s3;

import org.jspecify.annotations.NullMarked;
