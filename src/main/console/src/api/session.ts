import { UserManager } from "oidc-client-ts";
import type { Provider } from "./types";

// The key or token lives in session storage, and so ends with the tab.
const KEY = "monodon.key";

let users: UserManager | undefined;

/** Takes up a sign-in at the issuer, if the browser has just come back from there. */
export async function resume(provider: Provider) {
  users = new UserManager({
    authority: provider.issuer,
    client_id: provider.client_id,
    scope: provider.scope,
    extraQueryParams: { audience: provider.audience },
    redirect_uri: location.origin + "/",
    automaticSilentRenew: false,
  });
  const url = location.href;
  if (new URLSearchParams(location.search).has("state")) {
    history.replaceState(null, "", "/");
    const { state } = await users.signinRedirectCallback(url);
    location.hash = String(state);
  }
}

let renewal: Promise<string | undefined> | undefined;

export async function secret(): Promise<string | undefined> {
  const user = await users?.getUser();
  if (user?.refresh_token && (user.expires_in ?? Infinity) < 10) {
    // A refresh token may be good for one use, so requests share the renewal.
    renewal ??= users
      ?.signinSilent()
      .then(
        (renewed) => renewed?.access_token,
        () => undefined,
      )
      .finally(() => (renewal = undefined));
    return renewal;
  }
  return user?.access_token ?? sessionStorage.getItem(KEY) ?? undefined;
}

export function keep(key: string) {
  sessionStorage.setItem(KEY, key);
}

export async function goToIssuer() {
  await users?.signinRedirect({ state: location.hash });
}

export async function forget() {
  sessionStorage.removeItem(KEY);
  await users?.removeUser();
}

/** Keeps something of a subject's in this tab, until someone signs out. What does not fit is not kept. */
export function remember(subject: string, name: string, value: unknown) {
  try {
    sessionStorage.setItem(`monodon.${name}.${subject}`, JSON.stringify(value));
  } catch (error) {
    if ((error as Error).name !== "QuotaExceededError") throw error;
  }
}

export function recall<T>(subject: string, name: string): T | null {
  return JSON.parse(sessionStorage.getItem(`monodon.${name}.${subject}`) ?? "null") as T | null;
}

/** Loads the page anew, so that nothing of this caller's stays in memory. */
export async function signOut() {
  await forget();
  sessionStorage.clear();
  location.reload();
}
