import { Alert, Button, Skeleton, Stack, Text, ThemeIcon } from "@mantine/core";
import { CircleAlert, Inbox, Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";

export function Empty({
  title,
  icon = <Inbox />,
  children,
}: {
  title: string;
  icon?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <Stack align="center" gap={6} py={40} px="md" ta="center">
      <ThemeIcon variant="light" color="gray" size={40} radius="xl">
        {icon}
      </ThemeIcon>
      <Text fw={600} size="sm">
        {title}
      </Text>
      <Text component="div" c="dimmed" size="sm" maw={480}>
        {children}
      </Text>
    </Stack>
  );
}

interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** Shows what a query gave, or that it is under way, or why it failed. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.error instanceof ApiError && query.error.status === 403) {
    return (
      <Empty title="You have no access to this" icon={<Lock />}>
        {query.error.message}
      </Empty>
    );
  }
  if (query.error instanceof ApiError && query.error.status === 404) {
    return (
      <Empty title="Not found" icon={<SearchX />}>
        {query.error.message}
      </Empty>
    );
  }
  if (query.error) {
    return (
      <Alert color="red" m="md" icon={<CircleAlert />}>
        <Text size="sm">{query.error.message}</Text>
        <Button variant="default" size="xs" mt="xs" onClick={() => query.refetch()}>
          Try again
        </Button>
      </Alert>
    );
  }
  if (query.data === undefined) {
    return (
      <Stack p="md" gap="sm" role="status" aria-label="Loading">
        {["60%", "90%", "75%"].map((width) => (
          <Skeleton key={width} h={18} w={width} />
        ))}
      </Stack>
    );
  }
  return children(query.data);
}
