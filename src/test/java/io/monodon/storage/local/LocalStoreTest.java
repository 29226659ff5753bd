package io.monodon.storage.local;

import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectStoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends ObjectStoreContract {
    @TempDir
    Path folder;

    @Override
    protected ObjectStore newStore() {
        return new LocalStore(folder);
    }
}
