import { Center, Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, ApiError, data } from "./api/client";
import { ME } from "./api/hooks";
import { forget, resume, secret } from "./api/session";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";

async function findProvider() {
  const { oidc } = await data(api.GET("/api/v1/sign-in"));
  if (!oidc) return { offered: false, error: null };
  return resume(oidc).then(
    () => ({ offered: true, error: null }),
    (error: Error) => ({ offered: true, error }),
  );
}

async function findCaller() {
  if (!(await secret())) return null;
  try {
    return await data(api.GET("/api/v1/me"));
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    await forget();
    throw new ApiError(401, "The server did not accept that key or token.");
  }
}

export function App() {
  const provider = useQuery({ queryKey: ["sign-in"], queryFn: findProvider, staleTime: "static" });
  const me = useQuery({ queryKey: ME, queryFn: findCaller, enabled: provider.isSuccess, staleTime: Infinity });
  if (me.data) return <Shell me={me.data} />;
  if (provider.isPending || (provider.isSuccess && !me.isFetched)) {
    return (
      <Center h="100dvh">
        <Loader aria-label="Loading" />
      </Center>
    );
  }

  return (
    <SignIn withIssuer={provider.data?.offered ?? false} error={provider.error ?? me.error ?? provider.data?.error} />
  );
}
