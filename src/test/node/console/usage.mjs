// Usage, quotas, limits, the query log and the audit log's filters. The namespace has the Iceberg table orders.
import assert from "node:assert/strict";
import { call, namespace, visit } from "./browser.mjs";

const sql = (query) => call("POST", "/api/v1/sql", { query, namespace });

visit("shows what fills a namespace, sets its quota, and builds the index that a query lacks", async (person, page) => {
  await sql("CREATE TABLE events AS SELECT range AS id FROM range(20000)");
  await sql("FROM events WHERE id = 4711");
  await person.open({ entry: namespace, tab: "usage" });
  await page.getByRole("region", { name: "Largest tables" }).getByText(`${namespace}.events`).waitFor();
  await person.click("Set quota");
  await person.fill("Stored GiB", "1.5");
  await person.fill("Tables and views", "2");
  await person.confirm("Save");
  await person.sees("1.5 GiB");
  await assert.rejects(sql("CREATE TABLE more (id INTEGER)"), /max_tables/);
  await person.picture("usage");

  await page.getByRole("link", { name: "Queries" }).click();
  await page.getByLabel("Order").selectOption("slowest");
  await person.row("FROM events WHERE id = ?").waitFor();
  await person.picture("queries");
  await person.click("Build BTREE on id");
  await person.confirm("Build");
  const { items } = await call("GET", `/api/v1/jobs?entry=${namespace}.events`);
  assert.ok(items.some(({ kind }) => kind === "create_index"));
});

visit("sets a subject's limits, names who loses ownership, and keeps the audit log's filters", async (person, page) => {
  await call("PUT", "/api/v1/subjects/service:first");
  await call("PUT", `/api/v1/entries/${namespace}.orders/grants/service:first/own`);
  await person.open({ page: "access" });
  await person.click("Limits", person.row("service:first"));
  await person.fill("Requests at once", "4");
  await person.confirm("Save");
  assert.deepEqual((await call("GET", "/api/v1/subjects/service:first/limits")).own, { concurrent_requests: 4 });

  await person.open({ entry: `${namespace}.orders`, tab: "grants" });
  await person.row("service:first").waitFor();
  await person.click("Grant");
  await page.getByRole("dialog").getByLabel("Type").selectOption("user");
  await page.getByRole("dialog").getByLabel("Name").fill("ann");
  assert.equal(await page.getByText("will lose that").isVisible(), false);
  await page.getByLabel("Privilege").selectOption("own");
  await person.sees("service:first owns this now");
  await person.confirm("Grant");

  await person.open({ page: "audit" });
  await person.fill("Text", "TAKEN from");
  await person.row("the root").waitFor({ state: "detached" });
  await person.picture("audit-filtered");
  await person.row("OWN to user:ann, taken from service:first").getByRole("link").click();
  await page.goBack();
  assert.equal(await page.getByLabel("Text").inputValue(), "TAKEN from");
});
