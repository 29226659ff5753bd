package io.monodon.lance.file.blob;

import io.monodon.base.Shared;
import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.util.function.IntFunction;

/// Where the blobs of one data file lie: in that file, in its side files, or in external objects.
///
/// @param owner keeps `data` open
public record BlobFiles(Shared owner, StoredFile data, IntFunction<StoredFile> sideFiles) {
    /// The blob stays valid after the file's other holders have closed it.
    Blob open(BlobDescriptor blob, Blob.Resolver external) {
        var range = new ByteRange(blob.position(), blob.size());
        if (blob.kind() == BlobDescriptor.Kind.INLINE) {
            if (!owner.tryRetain()) {
                throw new IllegalStateException("File " + data.name() + " is closed");
            }
            return new Blob(data, range, owner::close);
        }
        if (blob.kind() != BlobDescriptor.Kind.EXTERNAL) {
            StoredFile side = sideFiles.apply(blob.id());
            return new Blob(side, range, side::close);
        }
        StoredFile object = external.open(blob.id(), blob.uri());
        long size = blob.size() == 0 ? object.size() - blob.position() : blob.size();
        return new Blob(object, new ByteRange(blob.position(), size), object::close);
    }
}
