package io.monodon.lance.file.blob;

import io.monodon.base.ErrorCode;
import io.monodon.base.Shared;
import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.util.function.IntFunction;

/// Where the blobs of one data file lie: in that file, in its side files, or in objects of their own.
///
/// @param owner keeps `data` open
public record BlobFiles(Shared owner, StoredFile data, IntFunction<StoredFile> sideFiles, Managed managed) {
    /// Opens the object of a managed blob, which only the file's table can find.
    public interface Managed {
        Managed NONE = blob -> {
            throw ErrorCode.UNSUPPORTED.error("The managed blob " + blob.uri() + " can only be read through its table");
        };

        StoredFile open(BlobDescriptor blob);
    }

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
            StoredFile side = blob.kind().isManaged() ? managed.open(blob) : sideFiles.apply(blob.id());
            return new Blob(side, range, side::close);
        }
        StoredFile object = external.open(blob.id(), blob.uri());
        long size = blob.size() == 0 ? object.size() - blob.position() : blob.size();
        return new Blob(object, new ByteRange(blob.position(), size), object::close);
    }
}
