// Running a large catalog. The namespace wide has 100,000 tables, and the release halted is incomplete.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { after } from "node:test";
import { call, namespace, visit } from "./browser.mjs";
import { db } from "./sample.mjs";

// The model `slow`, which never answers for the text "stall".
const model = createServer(async (request, reply) => {
  const { input } = await json(request);
  if (input.includes("stall")) return;
  reply.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: [text.length, 1] })) }));
}).listen(Number(new URL(process.env.MODEL_URL).port), "127.0.0.1");
after(() => model.close().closeAllConnections());

const columns = async (id) =>
  (await call("GET", `/api/v1/tables/${id}`)).columns.map(({ name, type }) => `${name} ${type}`);

visit("browses and searches 100,000 tables a page at a time", async (person, page) => {
  const pages = [];
  page.on("request", (request) => request.url().includes("/wide/children") && pages.push(request.url()));
  await page.getByRole("treeitem", { name: "wide" }).click();
  await page.getByRole("treeitem", { name: "table_100001" }).waitFor();
  await person.row("table_100001").waitFor();
  await page.getByRole("tree").press("End");
  await page.getByRole("treeitem", { name: "table_100505" }).waitFor();
  assert.ok((await page.getByRole("treeitem").count()) < 100);
  assert.ok(pages.length < 6, pages.join());

  await person.fill("Find a table or namespace", "wide 199998");
  await page.getByRole("treeitem", { name: "table_199998" }).waitFor();
  assert.equal(await page.getByRole("treeitem").count(), 1);
  await person.fill("Find a table or namespace", "table");
  await page.getByRole("treeitem", { name: "table_100000" }).waitFor();
  await person.picture("large");
});

for (const [format, expected] of [
  ["lance", ["label string", "2 timestamp:us:UTC", "vector list of 3 float"]],
  ["iceberg", ["label string", "2 timestamptz", "vector list"]],
]) {
  visit(`makes an empty table of ${format}`, async (person, page) => {
    await person.open({ entry: namespace });
    await person.click("New table");
    await person.fill("Name", `new_${format}`);
    await page.getByLabel("Format").selectOption(format);
    await person.fill("Column 1", "label");
    for (const [number, name, type] of [
      [2, "label", "int64"],
      [3, "2", "timestamp"],
      [4, "vector", "vector"],
    ]) {
      await person.click("Add column");
      await person.fill(`Column ${number}`, name);
      await page.getByLabel(`Type ${number}`).selectOption(type);
    }
    if (format === "lance") await person.fill("Length", "3");
    await person.click("Create");
    await person.sees("Two columns are named 'label'");
    await person.picture("new-table-" + format);
    await person.click("Remove column 2");
    await person.confirm("Create");
    await page.getByRole("heading", { name: `new_${format}` }).waitFor();
    assert.deepEqual(await columns(`${namespace}.new_${format}`), expected);
    await page.getByRole("tab", { name: "Rows" }).click();
    await person.sees("No rows");
    await person.picture("empty-" + format);
  });
}

visit("refreshes a view, follows its progress and cancels it", async (person, page) => {
  const view = `${namespace}.embedded`;
  await call("PUT", `/api/v1/entries/${namespace}/policy`, { enabled: false });
  const texts = await db.createTable("texts", [{ text: "first" }]);
  const query = `SELECT text, embed(text, 'slow') AS vector FROM ${namespace}.texts`;
  await call("POST", `/api/v1/materialized-views/${view}`, { query, auto_refresh: false });
  await person.open({ entry: view, tab: "lineage" });
  await person.sees("Refreshed");

  await texts.add([{ text: "second" }]);
  await person.click("Refresh");
  await page.getByRole("tab", { name: "Rows" }).click();
  await person.row("second").waitFor();

  await texts.add(Array.from({ length: 3000 }, (_, row) => ({ text: `row ${row}` })));
  await texts.add([{ text: "stall" }]);
  await page.getByRole("tab", { name: "Lineage" }).click();
  await person.click("Refresh");
  await page.getByRole("link", { name: "Jobs" }).click();
  await person.row(view).locator("[role=progressbar]:not([aria-valuenow='0'])").waitFor();
  await person.picture("job-running");
  await person.click("Cancel", person.row(view));
  await person.row(view).getByText("Cancelled").waitFor();
});

visit("checks, protects, drops and purges a table", async (person, page) => {
  const id = `${namespace}.scratch`;
  await db.createTable("scratch", [{ id: 1 }]);
  await person.open({ entry: id, tab: "maintenance" });
  await person.click("Check files");
  await page.getByLabel("Decode every row too").check();
  await person.confirm("Check");
  await person.row("Check").getByText("Done").waitFor();

  await person.click("Protect");
  await person.sees(/^Protected$/);
  await assert.rejects(db.dropTable("scratch"), /protected/);
  await person.click("Unprotect");
  await person.click("Drop");
  await person.confirm("Drop");
  await page.getByRole("link", { name: "Dropped" }).click();
  await person.click("Purge", person.row(id));
  await person.confirm("Purge for good");
  await person.sees("Nothing to restore");
});

visit("shows a namespace's details and policy, and revokes its grant", async (person, page) => {
  await call("PUT", `/api/v1/entries/${namespace}/grants/group:ml/read`);
  await person.open({ entry: namespace, tab: "details" });
  await person.sees("Your privileges");
  await person.picture("namespace-details");
  await page.getByRole("tab", { name: "Policy" }).click();
  await person.sees("Set here");
  await person.picture("namespace-policy");
  await page.getByRole("tab", { name: "Grants" }).click();
  await person.row("group:ml").waitFor();
  await person.picture("namespace-grants");
  await person.click("Revoke", person.row("group:ml"));
  await person.confirm("Revoke");
  const { items } = await call("GET", `/api/v1/entries/${namespace}/grants`);
  assert.deepEqual(
    items.map(({ subject }) => subject),
    ["role:admin"],
  );
});

visit("finishes a release that was interrupted", async (person, page) => {
  await page.getByRole("link", { name: "Releases" }).click();
  await person.sees("Incomplete");
  await person.click("Finish");
  await page.getByText("Incomplete").waitFor({ state: "detached" });
  assert.equal((await call("GET", "/api/v1/releases/halted")).complete, true);
});
