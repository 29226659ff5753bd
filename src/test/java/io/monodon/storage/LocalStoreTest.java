package io.monodon.storage;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends ObjectStoreContract {
    @TempDir
    Path folder;

    @Override
    ObjectStore newStore() {
        return new LocalStore(folder);
    }
}
