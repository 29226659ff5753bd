// The SQL page: its editor, results, chart, downloads and history.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { tableFromIPC } from "apache-arrow";
import { adminKey, call, namespace, visit } from "./browser.mjs";
import { db, MARKUP } from "./sample.mjs";

const AWKWARD = 'Order "lines"';
const ENDLESS = "SELECT max(hash(range)) FROM range(1000000000000)";

await db.createTable("notes", [{ id: 1, note: MARKUP }]);
await call("POST", `/v1/table/${namespace}$notes/rename`, { new_table_name: AWKWARD });

const editor = (page) => page.getByRole("textbox", { name: "Statement" });

/** The statements that the page sends from now on. */
function watch(page) {
  const sent = [];
  page.on("request", (request) => request.url().endsWith("/api/v1/sql") && sent.push(request.postDataJSON().query));
  return sent;
}

async function run(page, statement) {
  await editor(page).press("Control+a");
  await page.keyboard.insertText(statement);
  await page.keyboard.press("Control+Enter");
}

async function download(person, page, format) {
  await person.click("Download");
  await page.getByLabel("Format").selectOption({ label: format });
  const [file] = await Promise.all([page.waitForEvent("download"), person.confirm("Download")]);
  return readFile(await file.path());
}

visit("begins a query of a table, and runs it only when asked", async (person, page) => {
  const sent = watch(page);
  await person.open({ entry: `${namespace}.${AWKWARD}` });
  await page.getByRole("link", { name: "Query with SQL" }).click();
  const statement = `SELECT * FROM ${namespace}."Order ""lines""" LIMIT 100`;
  await editor(page).getByText("LIMIT").waitFor();
  assert.equal(await editor(page).innerText(), statement);
  await page.reload();
  await editor(page).getByText("LIMIT").waitFor();
  assert.deepEqual(sent, []);
  await page.keyboard.press("Control+Enter");
  await person.row(MARKUP).waitFor();
  assert.deepEqual(sent, [statement]);
});

visit("completes names, columns and functions from the keyboard", async (person, page) => {
  await page.getByRole("link", { name: "SQL" }).click();
  async function complete(typed, option) {
    await editor(page).pressSequentially(typed);
    await page.getByRole("option", { name: option, selected: true }).waitFor();
    // A list that has just opened ignores keys.
    await page.waitForTimeout(100);
    await page.keyboard.press("Enter");
  }
  await complete("FROM sho", namespace);
  await complete(".orde", /^orders/);
  await complete(" o JOIN shop.lines", AWKWARD);
  await complete(" ON o.tot", "total");
  await complete(" / 2 > dista", "distance");
  await editor(page).pressSequentially("(not");
  await page.getByRole("option", { name: /^note/ }).waitFor();
  await person.picture("sql-completion");
  assert.equal(
    await editor(page).innerText(),
    `FROM shop.orders o JOIN shop."Order ""lines""" ON o.total / 2 > distance(not)`,
  );
  await page.keyboard.press("Tab");
  await page.getByRole("button", { name: "Run" }).and(page.locator(":focus")).waitFor();
});

visit("shows a mistake where it lies, and cancels", async (person, page) => {
  await person.open({ page: "sql" });
  await run(page, `SELECT id,\n  '🐋', colour FROM ${namespace}.orders`);
  await page.getByRole("alert").getByText("line 2").waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "colour");
  await person.picture("sql-mistake");

  await run(page, ENDLESS);
  await Promise.all([page.waitForEvent("requestfailed"), person.click("Cancel")]);
  await person.sees("Cancelled.");
  await run(page, "SELECT 6 * 7 AS answer");
  await page.getByRole("cell", { name: "42", exact: true }).waitFor();
});

visit("charts a result, also on a phone", async (person, page) => {
  await person.open({ page: "sql" });
  await run(
    page,
    `SELECT day, sum(total * id) AS takings\nFROM ${namespace}.orders -- Iceberg\nGROUP BY day ORDER BY day`,
  );
  await person.sees(/^3 rows in/);
  await person.picture("sql");
  await page.getByRole("radiogroup").getByText("Chart").click();
  const chart = page.getByRole("img", { name: "takings by day" });
  await chart.locator("polyline").waitFor();
  await page.getByLabel("Kind").selectOption("Bars");
  const heights = await chart.locator("rect").evaluateAll((bars) => bars.map((bar) => bar.height.baseVal.value));
  assert.deepEqual(
    heights.map((height) => ((height / heights[0]) * 399.8).toFixed(1)),
    ["399.8", "679.6", "959.4"],
  );
  await person.picture("sql-chart");
  await page.setViewportSize({ width: 375, height: 1100 });
  await person.picture("sql-phone");
  assert.ok(await page.locator("main").evaluate((main) => main.scrollWidth <= main.clientWidth));
});

visit("downloads the whole of a result that is cut short", async (person, page) => {
  await person.open({ page: "sql" });
  await run(page, `/* All of it */ SELECT -range AS n, '=1+' || range AS "@text" FROM range(250)`);
  await person.sees(/^The first 100 rows in/);
  await person.sees("The result has more rows.");
  // What has been typed since is not what is downloaded.
  await editor(page).fill("DROP TABLE shop.orders");
  const lines = (await download(person, page, "CSV")).toString().trimEnd().split("\r\n");
  assert.deepEqual([lines.length, lines[0], lines.at(-1)], [251, `\ufeff"n","'@text"`, `-249,"'=1+249"`]);
  const rows = tableFromIPC(await download(person, page, "Arrow"));
  assert.deepEqual([rows.numRows, rows.getChild("@text").get(249)], [250, "=1+249"]);
});

visit("offers no download of a write, which would run it again", async (person, page) => {
  const json = { columns: [{ name: "count", type: "int64" }], rows: [{ count: 2 }], changed_rows: 2, elapsed_ms: 1 };
  await page.route("**/api/v1/sql", (route) => route.fulfill({ json }));
  await person.open({ page: "sql" });
  await run(page, "WITH more AS (FROM shop.orders) INSERT INTO shop.orders FROM more");
  await person.sees("Changed 2 rows");
  assert.equal(await page.getByRole("button", { name: "Download" }).count(), 0);
});

visit("keeps each subject's history until they sign out", async (person, page) => {
  await person.open({ page: "sql" });
  await run(page, "SELECT 'first' AS word");
  await person.sees(/^1 row in/);
  await run(page, "SELECT 'second' AS word");
  await page.getByRole("cell", { name: "second", exact: true }).waitFor();
  await page.reload();
  const sent = watch(page);
  await person.click("SELECT 'first' AS word");
  assert.equal(await editor(page).innerText(), "SELECT 'first' AS word");
  assert.deepEqual(sent, []);

  // As when a key expires, and someone else signs in.
  await call("PUT", "/api/v1/subjects/service:other");
  const { secret: key } = await call("POST", "/api/v1/subjects/service:other/keys", {});
  for (const [secret, histories] of [
    [key, 0],
    [adminKey, 1],
  ]) {
    await page.evaluate((kept) => sessionStorage.setItem("monodon.key", kept), secret);
    await page.reload();
    await editor(page).waitFor();
    assert.equal(await page.getByRole("region", { name: "History" }).count(), histories);
  }

  await person.click((await call("GET", "/api/v1/me")).name);
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByLabel("API key").waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
});
