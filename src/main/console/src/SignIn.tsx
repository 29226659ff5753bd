import { Alert, Button, Center, Code, Divider, PasswordInput, Stack, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { findCaller, ME, queries, useAction } from "./api/hooks";
import { goToIssuer, keep } from "./api/session";
import logo from "./logo.svg";

export function SignIn({ withIssuer, error }: { withIssuer: boolean; error?: Error | null }) {
  const [key, setKey] = useState("");
  const redirect = useAction(goToIssuer);
  const withKey = useMutation({
    async mutationFn() {
      if (!/^[ -~]+$/.test(key.trim())) throw new Error("That is not a key: it holds characters outside ASCII.");
      // What was fetched for an earlier caller is not this one's to see.
      queries.removeQueries({ predicate: (query) => !query.isActive() });
      keep(key.trim());
      queries.setQueryData(ME, await findCaller());
    },
  });
  const problem = withKey.error ?? error;
  return (
    <Center component="main" mih="100dvh" p="md">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          withKey.mutate();
        }}
      >
        <Stack className="card" w={400} maw="92vw" p={32}>
          <Stack align="center" gap={4} mb="xs">
            <img src={logo} alt="" width={52} />
            <Title order={1} size="h3" mt="xs">
              Sign in to Monodon
            </Title>
            <Text c="dimmed" size="sm">
              One catalog for Lance and Iceberg tables
            </Text>
          </Stack>
          {problem && <Alert color="red">{problem.message}</Alert>}
          {withIssuer && (
            <>
              <Button loading={redirect.isPending} onClick={() => redirect.mutate()}>
                Continue with single sign-on
              </Button>
              <Divider label="or" />
            </>
          )}
          <PasswordInput
            label="API key"
            required
            withAsterisk={false}
            autoFocus={!withIssuer}
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          <Button type="submit" variant={withIssuer ? "default" : "filled"} loading={withKey.isPending}>
            Sign in
          </Button>
          <Text c="dimmed" size="xs" ta="center">
            A new server writes its admin key to <Code>data/admin.key</Code>
          </Text>
        </Stack>
      </form>
    </Center>
  );
}
