package io.monodon.cli;

import io.monodon.app.Service;
import io.monodon.app.Settings;
import io.monodon.base.MonodonException;
import io.monodon.cli.client.AccessCommand;
import io.monodon.cli.client.AuditCommand;
import io.monodon.cli.client.ChangesCommand;
import io.monodon.cli.client.ConsumerCommand;
import io.monodon.cli.client.DemoCommand;
import io.monodon.cli.client.DescribeCommand;
import io.monodon.cli.client.DiffCommand;
import io.monodon.cli.client.EmbedCommand;
import io.monodon.cli.client.EraseCommand;
import io.monodon.cli.client.EventsCommand;
import io.monodon.cli.client.ExportCommand;
import io.monodon.cli.client.GrantCommand;
import io.monodon.cli.client.HoldCommand;
import io.monodon.cli.client.ImportCommand;
import io.monodon.cli.client.IndexCommand;
import io.monodon.cli.client.JobsCommand;
import io.monodon.cli.client.KeyCommand;
import io.monodon.cli.client.LimitsCommand;
import io.monodon.cli.client.ListCommand;
import io.monodon.cli.client.MergeCommand;
import io.monodon.cli.client.OptimizeCommand;
import io.monodon.cli.client.QueriesCommand;
import io.monodon.cli.client.QueryCommand;
import io.monodon.cli.client.QuotaCommand;
import io.monodon.cli.client.SinkCommand;
import io.monodon.cli.client.SqlCommand;
import io.monodon.cli.client.TagCommand;
import io.monodon.cli.client.UsageCommand;
import io.quarkus.runtime.annotations.QuarkusMain;
import picocli.AutoComplete;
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
        subcommands = {
            ServeCommand.class,
            DemoCommand.class,
            ListCommand.class,
            DescribeCommand.class,
            ImportCommand.class,
            ExportCommand.class,
            QueryCommand.class,
            SqlCommand.class,
            IndexCommand.class,
            EmbedCommand.class,
            OptimizeCommand.class,
            EraseCommand.class,
            JobsCommand.class,
            EventsCommand.class,
            SinkCommand.class,
            TagCommand.class,
            DiffCommand.class,
            ChangesCommand.class,
            ConsumerCommand.class,
            MergeCommand.class,
            KeyCommand.class,
            GrantCommand.class,
            AccessCommand.class,
            AuditCommand.class,
            UsageCommand.class,
            QuotaCommand.class,
            LimitsCommand.class,
            QueriesCommand.class,
            MigrateCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            HoldCommand.class,
            CommandLine.HelpCommand.class,
            AutoComplete.GenerateCompletion.class
        })
public final class Main {
    private Main() {}

    public static void main(String... arguments) {
        System.exit(new CommandLine(new Main())
                // An id or a filter may begin with @, which would name a file of arguments.
                .setExpandAtFiles(false)
                .setExecutionStrategy(parsed -> {
                    try {
                        Settings.checkAddresses(System.getenv());
                    } catch (MonodonException e) {
                        throw new CommandLine.ExecutionException(
                                parsed.commandSpec().commandLine(), "", e);
                    }
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println(Service.explain(failure));
                    return 1;
                })
                .execute(arguments));
    }
}
