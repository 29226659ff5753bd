package io.monodon.cli.client;

import picocli.CommandLine.Parameters;

/// A command whose first parameter is a table.
abstract class TableCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "TABLE", description = ID)
    String table = "";
}
