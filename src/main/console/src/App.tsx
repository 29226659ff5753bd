import { Center, Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, data } from "./api/client";
import { findCaller, ME } from "./api/hooks";
import { resume } from "./api/session";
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
