package io.monodon.lance.table;

import io.monodon.base.ErrorCode;
import io.monodon.lance.file.blob.Blob;
import io.monodon.lance.proto.TableProto.BasePath;
import io.monodon.storage.ObjectStore;

/// Finds the objects that blobs refer to. They are reached as a manifest's base paths are, so only where the caller is
/// permitted.
public final class ExternalBlobs {
    private ExternalBlobs() {}

    public static Blob.Resolver resolver(Snapshot snapshot) {
        return (baseId, uri) -> {
            if (baseId == 0) {
                return snapshot.files().open(folderOf(uri)).open(nameOf(uri), 0);
            }
            BasePath base = TableFiles.basePath(snapshot.manifest(), baseId);
            return snapshot.files().open(base).open(uri, 0);
        };
    }

    /// Fails unless the caller may reach the object.
    static void check(TableFiles files, String uri) {
        String folder = TableFiles.locationOf(folderOf(uri));
        if ((folder + "/").startsWith(files.root().location() + "/")) {
            var _ = files.open(folderOf(uri));
        } else {
            files.basePaths().checkReference(folder);
        }
        ObjectStore.checked(nameOf(uri));
    }

    private static BasePath folderOf(String uri) {
        if (!uri.matches("(/|file:///|[a-z0-9]+://)[^/].*/.*")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The blob reference '" + uri + "' is not the full location of an object");
        }
        return BasePath.newBuilder()
                .setPath(uri.substring(0, uri.lastIndexOf('/')))
                .build();
    }

    private static String nameOf(String uri) {
        String name = uri.substring(uri.lastIndexOf('/') + 1);
        return uri.startsWith("file:") ? TableFiles.unescape(name) : name;
    }
}
