package io.monodon.lance.file;

import io.monodon.base.ErrorCode;
import io.monodon.base.Shared;
import io.monodon.storage.StoredFile;

/// An open data file.
public abstract class FileReader extends Shared {
    public static FileReader open(StoredFile file) {
        throw ErrorCode.UNSUPPORTED.error("Cannot read " + file.name());
    }

    public abstract long rowCount();

    public abstract long retainedBytes();
}
