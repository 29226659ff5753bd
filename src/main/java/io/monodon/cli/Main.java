package io.monodon.cli;

import io.monodon.app.Service;
import io.quarkus.runtime.annotations.QuarkusMain;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The entry point. Only `serve` starts Quarkus.
@QuarkusMain
@Command(
        name = "monodon",
        description = "One catalog and server for Lance and Iceberg tables.",
        version = "Monodon 0.1.0",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {ServeCommand.class, MigrateCommand.class, BackupCommand.class, RestoreCommand.class})
public final class Main {
    private Main() {}

    public static void main(String... arguments) {
        System.exit(new CommandLine(new Main())
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println(Service.explain(failure));
                    return 1;
                })
                .execute(arguments));
    }
}
