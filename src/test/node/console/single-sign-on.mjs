// Signing in at Keycloak, whose realm has the user analyst and gives the console tokens that soon need renewing.
import assert from "node:assert/strict";
import { call, namespace, visit } from "./browser.mjs";

visit(
  "signs in at the issuer, comes back to the same page and renews its token",
  async (person, page) => {
    await call("PUT", "/api/v1/subjects/group:analysts");
    await call("PUT", `/api/v1/entries/${namespace}/grants/group:analysts/read`);
    await person.open({ entry: `${namespace}.orders`, tab: "rows" });
    await person.sees("Continue with single sign-on");
    await person.picture("single-sign-on");
    await person.click("Continue with single sign-on");
    await page.locator("#username").fill("analyst");
    await page.locator("#password").fill(process.env.PASSWORD);
    await page.keyboard.press("Enter");
    await person.row("19.90").waitFor();
    await person.sees("user:analyst");
    assert.equal(new URL(page.url()).search, "");

    const renewal = page.waitForResponse((reply) => reply.request().postData()?.includes("grant_type=refresh_token"));
    await page.getByRole("link", { name: "Jobs" }).click();
    assert.ok((await renewal).ok());
    await person.open({ entry: `${namespace}.orders`, tab: "history" });
    await person.row("Append").waitFor();
  },
  { signedIn: false },
);
