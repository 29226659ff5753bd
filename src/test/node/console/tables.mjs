// Browsing, searching and changing tables. The namespace already has the Iceberg table orders and a view.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { before } from "node:test";
import { call, namespace, url, visit } from "./browser.mjs";
import { createTables, db, MARKUP } from "./sample.mjs";

const products = `${namespace}.products`;
const orders = `${namespace}.orders`;
const overview = (id, query = "") => call("GET", `/api/v1/tables/${id}${query}`);
const decoded = (image) => image.evaluate((element) => element.decode().then(() => element.naturalWidth));

before(async () => {
  await call("PUT", `/api/v1/entries/${namespace}/policy`, { enabled: false });
  await createTables();
});

visit("finds a table by keyboard, and shows its schema and rows", async (person, page) => {
  await person.open({ entry: namespace });
  await person.row("orders").waitFor();
  await person.picture("namespace");
  await page.keyboard.press("/");
  await page.keyboard.type(`${namespace} PROD`);
  await page.getByRole("treeitem").first().getByText("products").waitFor();
  await page.keyboard.press("Enter");
  await person.row("list of 784 float").waitFor();
  await person.sees("2,000");
  await page.keyboard.press("Escape");
  await page.getByRole("treeitem", { selected: true }).getByText("products").waitFor();
  await person.picture("overview");

  await page.getByRole("tab", { name: "Rows" }).click();
  assert.equal(await decoded(person.row("Ankle boot").getByAltText("Image").first()), 28);
  await person.sees("× 784");
  await person.picture("rows");
  await person.click("Next rows");
  await person.sees("Rows 26 to 50");
  await person.click("Open the row");
  await person.sees("_rowid");
  await person.picture("row");
});

visit("builds indexes and searches in every way", async (person, page) => {
  await person.open({ entry: products, tab: "indexes" });
  await person.click("Build index");
  await page.getByLabel("Metric").waitFor();
  await person.picture("build-index");
  await person.confirm("Build");
  await person.row("vector_idx").getByText("100%").first().waitFor();
  await person.click("Build index");
  await page.getByLabel("Column").selectOption("label");
  await person.confirm("Build");
  await person.row("FTS").waitFor();
  await person.picture("indexes");

  await person.open({ entry: products, tab: "rows" });
  await page.getByRole("link", { name: "More like this" }).nth(4).click();
  await person.sees(/^10 rows in/);
  const nearest = await call("POST", `/api/v1/tables/${products}/search`, { vector: { like: "id = 4" } });
  await person.row(nearest.rows[0]._distance.toFixed(4)).getByText(`${nearest.rows[0].id}`, { exact: true }).waitFor();
  await person.picture("search");
  const choose = (name) => page.getByRole("radiogroup").getByText(name, { exact: true }).click();
  await choose("Hybrid");
  await person.fill("Words", "sandal");
  await person.click("Search");
  await person.sees("_relevance_score");
  await choose("Plan");
  await person.sees("IndexSearch");
  await person.picture("plan");
  await choose("Rows");
  await choose("Text");
  await person.fill("Filter", "id < 10");
  await person.click("Search");
  await person.sees(/^1 row in/);
  await choose("Filter");
  await person.fill("Filter", "colour = 1");
  await person.click("Search");
  await page.getByRole("alert").getByText("colour").waitFor();

  await person.open({ entry: products, tab: "indexes" });
  await person.click("Drop", person.row("label_idx"));
  await person.confirm("Drop");
  assert.deepEqual(
    (await overview(products)).indexes.map(({ name }) => name),
    ["vector_idx"],
  );
});

for (const [format, id, rows] of [
  ["Lance", products, 900],
  ["Iceberg", orders, 2],
]) {
  visit(`tags, branches and restores a version of ${format}`, async (person, page) => {
    const oldest = (await call("GET", `/api/v1/tables/${id}/history`)).items.at(-1).version;
    await person.open({ entry: id, tab: "history" });
    const versions = page.getByRole("region", { name: "Versions" }).getByRole("row");
    for (const [button, name, row] of [
      ["Tag", "first", versions.last()],
      ["Branch", "trial", versions.nth(2)],
    ]) {
      await person.click(button, row);
      await person.fill("Name", name);
      await person.confirm("Create");
    }
    await page.getByRole("img", { name: "The rows of each version" }).getByText("branch trial").waitFor();
    await person.picture(`history-${format}`);
    await person.click("Changes", versions.last());
    await page.getByRole("dialog").getByText(`${rows} inserted`).waitFor();
    await page.getByRole("dialog").getByText("insert", { exact: true }).first().waitFor();
    await person.picture(`diff-${format}`);
    await page.keyboard.press("Escape");
    await person.click("Merge", page.getByRole("region", { name: "Tags and branches" }));
    await person.click("Dry run");
    await person.sees("Main has all that the branch has changed.");
    await person.picture(`merge-${format}`);
    await page.keyboard.press("Escape");
    await person.click("Restore", versions.last());
    await person.confirm("Restore");
    const restored = await overview(id);
    assert.deepEqual([restored.rows, restored.tags], [rows, [{ name: "first", version: oldest }]]);

    await page.getByRole("combobox", { name: "Branch" }).selectOption("trial");
    await page.getByRole("tab", { name: "Overview" }).click();
    await page
      .getByText((await overview(id, "?branch=trial")).rows.toLocaleString("en"), { exact: true })
      .first()
      .waitFor();
    await person.open({ entry: id, tab: "history" });
    await person.click("Delete", person.row("first"));
    await person.confirm("Delete");
    assert.deepEqual((await overview(id)).tags, []);
  });
}

visit("shows an Iceberg table and view, and how to connect", async (person, page) => {
  await person.open({ entry: orders });
  await person.row("decimal(9, 2)").waitFor();
  await person.picture("overview-Iceberg");
  await page.getByRole("tab", { name: "Rows" }).click();
  await person.row("19.90").waitFor();
  await person.picture("rows-Iceberg");
  await page.getByRole("tab", { name: "Connect" }).click();
  await person.sees(`iceberg.rest-catalog.uri=${url}/iceberg`);
  await person.picture("connect");
  await person.open({ entry: `${namespace}.large_orders` });
  await person.sees("WHERE total > 100");
  await person.picture("view");
});

visit("gives a Node snippet that runs", async (person, page) => {
  await person.open({ entry: `${namespace}.media`, tab: "connect" });
  const code = await page.getByRole("region", { name: "Node" }).locator("pre").textContent();

  assert.match(execFileSync("node", ["--input-type=module"], { input: code, encoding: "utf8" }), /onerror/);
  await person.sees(`spark.sql.catalog.lance.uri=${url}`);
  await person.picture("connect-Lance");
});

visit("keeps users' text as text, in names and in rows", async (person, page) => {
  await person.open({ entry: `${namespace}.media`, tab: "rows" });
  assert.equal(await decoded(person.row(MARKUP).getByAltText("Image")), 28);
  await person.sees("Blob of 24 B");
  await person.open({ entry: namespace });
  await person.click("New namespace");
  await person.fill("Name", MARKUP);
  await person.confirm("Create");
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  await page.reload();
  await page.getByRole("treeitem", { selected: true }).getByText(MARKUP).waitFor();
  assert.equal(await page.title(), `${MARKUP} · Monodon`);
  await person.picture("empty-namespace");
  await person.click("Drop");
  await person.confirm("Drop");
  await page.getByRole("heading", { name: namespace }).waitFor();
});

visit("sets a policy and follows maintenance", async (person, page) => {
  await person.open({ entry: products, tab: "maintenance" });
  await person.click("Edit policy");
  await person.fill("Keep replaced versions for", "soon");
  await person.click("Save");
  await person.sees("'soon' is no duration");
  await person.picture("policy");
  await person.fill("Keep replaced versions for", "30d");
  await person.confirm("Save");
  await person.row("30d").getByText("Set here").waitFor();
  assert.deepEqual((await call("GET", `/api/v1/entries/${products}/policy`)).own, { keep_for: "PT720H" });
  await person.click("Maintain now");
  await person.confirm("Run");
  await person.row("Maintain").getByText("Done").first().waitFor();
  await person.picture("maintenance");
  await page.getByRole("link", { name: "Jobs" }).click();
  await person.row(products).waitFor();
  await person.picture("jobs");
  await person.click("Details", person.row("Maintain"));
  await person.sees('"result"');
  await person.picture("job");
});

visit("drops a table and brings it back", async (person, page) => {
  await db.createTable("draft", [{ id: 1 }]);
  await person.open({ entry: `${namespace}.draft` });
  await person.click("Drop");
  await person.confirm("Drop");
  await person.open({ entry: `${namespace}.draft` });
  await person.sees("Nothing has the name");
  await person.picture("not-found");
  await page.getByRole("link", { name: "Dropped" }).click();
  await person.row(`${namespace}.draft`).waitFor();
  await person.picture("dropped");
  await person.click("Restore", person.row(`${namespace}.draft`));
  await person.fill("Restore as", `${namespace}.rescued`);
  await person.confirm("Restore");
  await page.getByRole("heading", { name: "rescued" }).waitFor();
  assert.equal(await (await db.openTable("rescued")).countRows(), 1);
});

visit("pages through a long namespace, and draws only what is in view", async (person, page) => {
  await call("POST", `/v1/namespace/${namespace}$many/create`);
  for (let number = 1000; number < 1520; number++)
    await call("POST", `/v1/namespace/${namespace}$many$n${number}/create`);
  await person.open({ entry: `${namespace}.many.n1000` });
  await page.reload();
  await page.getByRole("treeitem", { name: "n1001" }).waitFor();
  assert.ok((await page.getByRole("treeitem").count()) < 100);
  await page
    .getByRole("tree")
    .evaluate((tree) => tree.scrollTo(0, tree.querySelector("[aria-selected=true]").offsetTop + 495 * 30));
  await page.getByRole("treeitem", { name: "n1510" }).waitFor();
});
