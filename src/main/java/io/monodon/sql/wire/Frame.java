package io.monodon.sql.wire;

/// The kinds of frame on a [Link].
public enum Frame {
    /// To a worker: the text of a query. The answer is its syntax tree, as one `DATA`.
    PARSE,
    /// To a worker: an [Execute]. The answer is an Arrow stream in `DATA` frames, and then `END` with a [Finished].
    EXECUTE,
    /// To a worker: an [Execute] that is only bound. The answer is `END` with its [ParameterTypes].
    BIND,
    /// To the server: a [Scan]. The answer is a `DATA` for each batch, and then `END`.
    SCAN,
    /// To the server: a [Call]. The answer is one batch, as for a scan.
    CALL,
    DATA,
    END,
    /// A [Failure], in place of the rest of any answer.
    FAILURE
}
