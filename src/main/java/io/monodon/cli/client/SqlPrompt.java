package io.monodon.cli.client;

import io.monodon.base.MonodonException;
import io.monodon.sql.text.Lexer;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/// Reads statements from a terminal, and runs each once its semicolon has been typed.
record SqlPrompt(Consumer<String> runner) {
    private static final String LEAVE = "(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*";

    void run() throws IOException, InterruptedException {
        try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(SqlPrompt::parse)
                    .variable(LineReader.HISTORY_FILE, historyFile())
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                    // It would take backslashes out of the statement, and expand `!`.
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.INSERT_TAB, true)
                    .build();
            System.out.println("End a statement with a semicolon. Ctrl-C cancels one, and Ctrl-D leaves.");
            for (String text = read(reader); !text.matches(LEAVE); text = read(reader)) {
                for (String statement : statements(text).orElse(List.of())) {
                    if (!succeeds(terminal, statement)) {
                        break;
                    }
                }
            }
        }
    }

    private static String read(LineReader reader) {
        try {
            return reader.readLine("sql> ");
        } catch (UserInterruptException _) {
            return "";
        } catch (EndOfFileException _) {
            return "exit";
        }
    }

    /// Statements can hold what others must not see, so the folder is its owner's alone.
    private static Path historyFile() throws IOException {
        Path home = Path.of(Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        return Files.createDirectories(
                        home.resolve(".monodon"),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                .resolve("sql_history");
    }

    private static ParsedLine parse(String text, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE
                && !text.matches(LEAVE)
                && statements(text).isEmpty()) {
            throw new EOFError(-1, cursor, "The statement has not ended");
        }
        return new DefaultParser().escapeChars(null).parse(text, cursor, context);
    }

    /// Empty if the last of them has not ended.
    private static Optional<List<String>> statements(String text) {
        List<Token> tokens;
        try {
            tokens = Lexer.cut(SqlText.of(text));
        } catch (MonodonException _) {
            // A string or a comment is still open.
            return Optional.empty();
        }
        var statements = new ArrayList<String>();
        int start = 0;
        boolean begun = false;
        for (Token token : tokens) {
            if (token.is(";")) {
                if (begun) {
                    statements.add(text.substring(start, token.start()));
                }
                start = token.end();
            }
            begun = !token.is(";");
        }
        return begun ? Optional.empty() : Optional.of(statements);
    }

    /// Interrupting a virtual thread closes the socket that it waits on, and at that the server stops the statement.
    private boolean succeeds(Terminal terminal, String statement) throws InterruptedException {
        var task = new FutureTask<>(() -> runner.accept(statement), true);
        Terminal.SignalHandler before = terminal.handle(Terminal.Signal.INT, _ -> task.cancel(true));
        try {
            Thread.startVirtualThread(task).join();
            if (!task.isCancelled()) {
                return task.get();
            }
            System.err.println("\nCancelled. A write that had reached its commit still applies.");
        } catch (ExecutionException e) {
            System.err.println(Cells.plain(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage())));
        } finally {
            terminal.handle(Terminal.Signal.INT, before);
        }
        return false;
    }
}
