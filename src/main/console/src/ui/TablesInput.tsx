import { MultiSelect } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { useNameSearch } from "../api/hooks";

/** Picks Lance and Iceberg tables by searching the catalog. The form gets a field `tables` for each. */
export function TablesInput() {
  const [chosen, setChosen] = useState<string[]>([]);
  const [query, setQuery] = useState("");
  const matches = useNameSearch(useDebouncedValue(query, 120)[0]);
  const tables = (matches.data?.items ?? []).filter(({ kind }) => kind === "lance_table" || kind === "iceberg_table");
  return (
    <>
      <MultiSelect
        label="Tables"
        withAsterisk
        placeholder="Type a name"
        searchable
        hidePickedOptions
        withScrollArea={false}
        styles={{ dropdown: { maxHeight: 220, overflowY: "auto" } }}
        data={tables.map(({ id }) => id)}
        filter={({ options }) => (query ? options : [])}
        searchValue={query}
        onSearchChange={setQuery}
        value={chosen}
        onChange={setChosen}
        error={matches.error?.message}
      />
      {chosen.map((id) => (
        <input key={id} type="hidden" name="tables" value={id} />
      ))}
    </>
  );
}
