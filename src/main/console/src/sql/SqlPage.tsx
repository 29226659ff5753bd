import { Alert, Button, Group, NativeSelect, Stack, Text, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleAlert, Play, Square } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, data } from "../api/client";
import { recall, remember } from "../api/session";
import type { Me, SqlResult } from "../api/types";
import { count } from "../format";
import { href, useRoute } from "../route";
import { Time } from "../ui/bits";
import { Card, PageHeading } from "../ui/layout";
import { List } from "../ui/List";
import { beginsAsQuery } from "./dialect";
import { Editor, type EditorHandle } from "./Editor";
import { addToHistory, clearHistory, historyOf } from "./history";
import { Result } from "./Result";

const MOST_ROWS = [100, 1000];

export default function SqlPage({ me }: { me: Me }) {
  const editor = useRef<EditorHandle>(null);
  const pending = useRef<AbortController>(null);
  const [history, setHistory] = useState(() => historyOf(me.name));
  const [mostRows, setMostRows] = useState(MOST_ROWS[0]);

  // A mutation, since a statement may write: nothing sends it again by itself.
  const run = useMutation({
    mutationFn({ query, signal }: { query: string; signal: AbortSignal }) {
      return data(api.POST("/api/v1/sql", { body: { query, max_rows: mostRows }, signal })) as Promise<SqlResult>;
    },
    onError(error, { query }) {
      if (editor.current?.text() === query) editor.current.showMistake(error.message);
    },
    gcTime: 0,
  });

  function start() {
    const query = editor.current?.text() ?? "";
    if (run.isPending || !query.trim()) return;
    pending.current = new AbortController();
    setHistory(addToHistory(me.name, query));
    run.mutate({ query, signal: pending.current.signal });
  }
  useEffect(() => () => pending.current?.abort(), []);

  // A link only fills the editor. It then leaves the address, so that a reload keeps later edits.
  const linked = useRoute().query;
  useEffect(() => {
    if (!linked) return;
    editor.current?.replace(linked);
    location.replace(href({ page: "sql" }));
  }, [linked]);

  return (
    <>
      <PageHeading title="SQL" note="One statement over Lance and Iceberg tables, named as namespace.table." />
      <Stack>
        <Card>
          <Editor
            ref={editor}
            initial={recall<string>(me.name, "draft") ?? ""}
            onChange={(text) => remember(me.name, "draft", text)}
            onRun={start}
          />
          <Group gap="xs" p="xs">
            <Button size="xs" leftSection={<Play />} loading={run.isPending} onClick={start}>
              Run
            </Button>
            {run.isPending ? (
              <Button size="xs" variant="default" leftSection={<Square />} onClick={() => pending.current?.abort()}>
                Cancel
              </Button>
            ) : (
              <Text size="xs" c="dimmed">
                Ctrl-Enter
              </Text>
            )}
            <NativeSelect
              aria-label="Rows to show"
              size="xs"
              ml="auto"
              data={MOST_ROWS.map((rows) => ({ value: String(rows), label: `Show ${count(rows)} rows` }))}
              value={mostRows}
              onChange={(event) => setMostRows(Number(event.target.value))}
            />
          </Group>
        </Card>
        {run.isError &&
          (run.variables.signal.aborted ? (
            <Alert color="gray">
              Cancelled.{!beginsAsQuery(run.variables.query) && " A write that had reached its commit still applies."}
            </Alert>
          ) : (
            <Alert color="red" icon={<CircleAlert />}>
              <span className="message">{run.error.message}</span>
            </Alert>
          ))}
        {run.isSuccess && <Result statement={run.variables.query} result={run.data} />}
        {history.length > 0 && (
          <Card
            title="History"
            note="Kept in this tab until you sign out."
            actions={
              <Button size="xs" variant="default" onClick={() => setHistory(clearHistory(me.name))}>
                Clear
              </Button>
            }
          >
            <List
              items={history}
              identify={({ statement }) => statement}
              fields={[
                {
                  title: "Statement",
                  show: ({ statement }) => (
                    <UnstyledButton className="past" onClick={() => editor.current?.replace(statement)}>
                      <span className="mono">{statement}</span>
                    </UnstyledButton>
                  ),
                },
                { title: "Run", width: 120, show: ({ at }) => <Time at={at} /> },
              ]}
            />
          </Card>
        )}
      </Stack>
    </>
  );
}
