package io.monodon.cli;

import io.monodon.app.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the server.", showDefaultValues = true, sortOptions = false)
final class ServeCommand implements Callable<Integer> {
    @Option(names = "--port", description = "The port to listen on.", defaultValue = "${env:MONODON_PORT:-8181}")
    private int port;

    @Option(
            names = "--host",
            description = "The address to listen on.",
            defaultValue = "${env:MONODON_HOST:-127.0.0.1}")
    private String host;

    @Option(
            names = "--data-dir",
            description = "The folder for the embedded database, the admin key and the default storage root.",
            defaultValue = "${env:MONODON_DATA_DIR:-data}")
    private Path dataDir;

    @Override
    public Integer call() throws IOException {
        Service.serve(host, port, dataDir);
        return 0;
    }
}
