package io.monodon.spark;

import io.monodon.storage.roots.Providers;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.spark.SparkEnv;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;

/// Reads an Iceberg table's files with settings that it gets through [Renewals]. The catalog's own `FileIO` would take
/// the key along to executors.
final class RenewedFileIo implements FileIO {
    private static final long serialVersionUID = 1;

    private final String renewal;
    private transient @Nullable FileIO files;
    private transient long expires;

    RenewedFileIo(String renewal) {
        this.renewal = renewal;
    }

    /// Those of a table's settings that say how to reach its storage.
    static Map<String, String> storageSettings(FileIO ofCatalog) {
        var settings = new HashMap<>(ofCatalog.properties());
        settings.keySet().removeIf(name -> !Providers.isIcebergSetting(name));
        return settings;
    }

    /// The one that it replaces stays open, for the files that are being read through it.
    private synchronized FileIO current() {
        if (files == null || Instant.now().plus(TableCredentials.MARGIN).toEpochMilli() > expires) {
            Map<String, String> settings = Renewals.renew(renewal);
            expires =
                    Providers.icebergExpiry(settings).map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
            files = CatalogUtil.loadFileIO(
                    ResolvingFileIO.class.getName(),
                    settings,
                    SparkHadoopUtil.get().newConfiguration(SparkEnv.get().conf()));
        }
        return files;
    }

    @Override
    public InputFile newInputFile(String path) {
        return current().newInputFile(path);
    }

    @Override
    public InputFile newInputFile(String path, long length) {
        return current().newInputFile(path, length);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        throw new UnsupportedOperationException("A view's source is only read");
    }

    @Override
    public void deleteFile(String path) {
        throw new UnsupportedOperationException("A view's source is only read");
    }
}
