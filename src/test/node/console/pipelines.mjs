// Files in and out, views, exports and releases. The namespace already has the Iceberg table orders.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { call, namespace, visit } from "./browser.mjs";

const notes = `${namespace}.notes`;
const TEXTS = ["A warm woollen coat for the winter", "Light sandals for the beach", "A leather bag with two pockets"];

const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const choose = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);

visit("imports files, names a bad record, and downloads rows", async (person, page) => {
  const [first, ...rest] = TEXTS.map((body, id) => ({ id, body }));
  await person.open({ entry: namespace });
  await person.click("Import");
  await choose(page, file("notes.jsonl", `${lines([first])}\n{"id": `));
  await person.click("Import", page.getByRole("dialog"));
  await page
    .getByRole("alert")
    .getByText(/notes\.jsonl.*2/)
    .waitFor();
  await person.picture("import");
  await choose(page, file("notes.jsonl", lines([first])));
  await person.confirm("Import");
  await person.row(first.body).waitFor();

  await person.click("Import");
  await choose(page, ...rest.map((row) => file(`${"é".repeat(80)} ${row.id}.jsonl`, lines([row]))));
  await person.confirm("Import");
  await person.sees("Rows 1 to 3");

  await person.click("Download");
  await page.getByLabel("Format").selectOption("jsonl");
  await person.fill("Filter", "id > 0");
  const download = page.waitForEvent("download");
  await person.confirm("Download");
  assert.equal(readFileSync(await (await download).path(), "utf8").trim(), lines(rest));
});

visit("makes a view that embeds text, searches it by meaning and exports it", async (person, page) => {
  await person.open({ entry: notes, tab: "lineage" });
  await person.click("New view");
  await page.getByLabel("Query").fill(`SELECT id, body, embed(body, 'minilm') AS vector\nFROM ${notes}`);
  await person.sees("Models: minilm");
  await person.picture("new-view");
  await person.confirm("Create");
  await person.row("Refresh").getByRole("link", { name: notes }).waitFor({ timeout: 120_000 });
  await person.click("Export to Iceberg");
  await person.confirm("Export");
  await person
    .row("Export")
    .getByRole("link", { name: `${notes}_view` })
    .click();
  await page.getByRole("tab", { name: "Lineage" }).click();
  await page.getByRole("link", { name: `${notes}_view_iceberg` }).waitFor();
  await person.sees("Follow the source");
  await person.picture("lineage");
  await page.getByRole("switch").click();
  await page.getByRole("switch", { checked: false }).waitFor({ state: "attached" });
  assert.equal((await call("GET", `/api/v1/materialized-views/${notes}_view`)).auto_refresh, false);

  await page.getByRole("tab", { name: "Search" }).click();

  await person.fill("Text to embed", "summer shoes");
  await person.fill("Limit", "1");
  await person.click("Search");
  await person.row("Light sandals").waitFor();
  await person.picture("search-by-meaning");
});

visit("pins tables of both formats in a release", async (person, page) => {
  const name = `${namespace}-launch`;
  await page.getByRole("link", { name: "Releases" }).click();
  await person.click("New release");
  await person.fill("Name", name);
  for (const id of [notes, `${namespace}.orders`]) {
    await person.fill("Tables", id);
    await page.getByRole("option", { name: id, exact: true }).click();
  }
  await person.fill("Note", "What the first model saw");
  await person.picture("new-release");
  await person.confirm("Create");
  await person.row(name).waitFor();
  await person.picture("releases");
  assert.equal((await call("GET", `/api/v1/releases/${name}`)).tables.length, 2);
  await person.row(name).getByRole("link", { name: "orders" }).click();
  await person.sees("Rows 1 to 6");
  await page.goBack();
  await person.click("Delete", person.row(name));
  await person.confirm("Delete");
  assert.deepEqual((await call("GET", `/api/v1/tables/${notes}`)).tags, []);
});

visit("changes a view's query and a column's model, and erases a row", async (person, page) => {
  const done = (kind) => person.row(kind).getByText("Done").first().waitFor({ timeout: 120_000 });
  await person.open({ entry: `${notes}_view`, tab: "lineage" });
  await person.click("Change query");
  await page.getByLabel("Query", { exact: false }).last().fill(`SELECT id, upper(body) AS loud FROM ${notes}`);
  await person.confirm("Derive");
  await person.sees("upper(body)");

  const column = { name: "vector", computed: "embed(body, 'minilm')" };
  await call("POST", `/v1/table/${notes.replace(".", "$")}/add_columns`, { new_columns: [column] });
  await person.open({ entry: notes });
  await person.click("Change model");
  await page.getByRole("dialog").getByRole("option", { name: "minilm" }).waitFor({ state: "attached" });
  await person.confirm("Embed");
  await done("Embed");

  await person.click("Erase rows");
  await person.fill("Filter", "id = 1");
  await page.getByLabel("Dry run").uncheck();
  await person.confirm("Erase");
  await person
    .row("Erase")
    .getByText(/Done|Failed/)
    .first()
    .waitFor({ timeout: 120_000 });
  assert.equal((await call("GET", `/api/v1/tables/${notes}_view_iceberg`)).rows, 2);
});
