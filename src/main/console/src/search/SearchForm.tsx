import { Button, Checkbox, Group, NativeSelect, SegmentedControl, Stack, TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import { useState } from "react";
import type { SearchBody } from "../api/types";
import { words } from "../format";
import { href } from "../route";
import { isVector, METRICS, modelOf, type Table } from "../table/table";
import { Fields } from "../ui/Dialog";
import { Note } from "../ui/layout";
import { toRequest, type Mode, type Subject } from "./request";

const MATCHES = [
  { value: "any", label: "Any word" },
  { value: "all", label: "All words" },
  { value: "phrase", label: "The phrase" },
];

const SUBJECTS = [
  { value: "like", label: "A row" },
  { value: "text", label: "A text" },
  { value: "values", label: "A vector" },
];

const CODE = { classNames: { input: "mono" }, spellCheck: false, autoComplete: "off", flex: "1 1 220px" };

interface Props {
  table: Table;
  like?: string;
  busy: boolean;
  search: (request: () => SearchBody) => void;
}

export function SearchForm({ table, like, busy, search }: Props) {
  const vectors = table.columns.filter(isVector).map(({ name }) => name);
  const hasText = table.indexes.some(({ kind }) => kind === "FTS");
  const embeds = table.columns.some(modelOf);
  const offered = { filter: true, text: hasText, vector: vectors.length > 0, hybrid: hasText && vectors.length > 0 };
  const [mode, setMode] = useState<Mode>(
    like ? "vector" : embeds ? (hasText ? "hybrid" : "vector") : hasText ? "text" : "filter",
  );
  const [subject, setSubject] = useState<Subject>(embeds && !like ? "text" : "like");
  return (
    <form
      className="card"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new Fields(new FormData(event.currentTarget));
        search(() => toRequest(mode, subject, fields));
      }}
    >
      <Stack p="md" gap="xs">
        <Group>
          <SegmentedControl
            aria-label="Search by"
            value={mode}
            onChange={(value) => setMode(value as Mode)}
            data={Object.entries(offered).map(([value, enabled]) => ({
              value,
              label: words(value),
              disabled: !enabled,
            }))}
          />
          {!hasText && (
            <Note>
              Searching by text takes a{" "}
              <a href={href({ entry: table.entry.id, branch: table.branch, tab: "indexes" })}>full-text index</a>.
            </Note>
          )}
        </Group>
        {(mode === "text" || mode === "hybrid") && (
          <Group gap="xs" align="end">
            <TextInput name="query" label="Words" required withAsterisk={false} flex="1 1 220px" autoComplete="off" />
            <NativeSelect name="match" label="Match" data={MATCHES} />
            {mode === "hybrid" && (
              <TextInput
                name="weight"
                label="Vector weight"
                type="number"
                min={0}
                max={1}
                step={0.05}
                defaultValue={0.5}
                w={110}
              />
            )}
          </Group>
        )}
        {(mode === "vector" || mode === "hybrid") && (
          <Group gap="xs" align="end">
            <NativeSelect
              label="Near"
              data={SUBJECTS.filter(({ value }) => embeds || value !== "text")}
              value={subject}
              onChange={(event) => setSubject(event.target.value as Subject)}
            />
            {subject === "like" && (
              <TextInput
                name="like"
                label="The row where"
                placeholder="id = 7"
                defaultValue={like}
                required
                withAsterisk={false}
                {...CODE}
              />
            )}
            {subject === "text" && (
              <TextInput
                name="text"
                label="Text to embed"
                placeholder={mode === "hybrid" ? "The words above" : undefined}
                required={mode === "vector"}
                withAsterisk={false}
                flex="1 1 220px"
              />
            )}
            {subject === "values" && (
              <TextInput
                name="values"
                label="Values"
                placeholder="[0.1, 0.2, 0.3]"
                required
                withAsterisk={false}
                {...CODE}
              />
            )}
            <NativeSelect name="column" label="Column" data={vectors} />
            <NativeSelect name="metric" label="Metric" data={[{ value: "", label: "Default" }, ...METRICS]} />
            <Checkbox name="exact" label="Exact" mb={8} />
          </Group>
        )}
        <Group gap="xs" align="end">
          <TextInput name="filter" label="Filter" placeholder="SQL, such as price < 50 AND color = 'red'" {...CODE} />
          <TextInput name="limit" label="Limit" type="number" min={1} max={1000} defaultValue={10} w={80} />
          <Button type="submit" leftSection={<Search />} loading={busy}>
            Search
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
