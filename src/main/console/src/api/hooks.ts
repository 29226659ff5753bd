import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { about, api, ApiError, data } from "./client";
import { forget } from "./session";

export const ME = ["me"];

async function endIfExpired(error: Error) {
  if (error instanceof ApiError && error.status === 401 && queries.getQueryData(ME)) {
    queries.setQueryData(ME, null);
    await forget();
    notifications.show({ color: "yellow", message: "Your key or session is no longer valid. Sign in again." });
  }
}

export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", staleTime: 2000 },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: endIfExpired }),
  mutationCache: new MutationCache({
    onError: endIfExpired,
    onSuccess: () => void queries.invalidateQueries(),
  }),
});

/** A change that needs no dialog. It says why it failed, or the text that `run` gives. */
export function useAction<Argument = void>(run: (argument: Argument) => Promise<unknown>, done?: string) {
  return useMutation({
    mutationFn: run,
    onSuccess: () => done && notifications.show({ color: "teal", message: done }),
    onError: (error) => notifications.show({ color: "red", message: error.message }),
  });
}

/** A listing that grows by pages. Its `data` is all the items so far. */
export function usePages<T>(
  key: unknown[],
  fetch: (after?: string) => Promise<{ data?: { items: T[]; next?: string } }>,
  refetchInterval?: number,
) {
  return useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam }) => data(fetch(pageParam)),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval,
  });
}

export type Pages<T> = ReturnType<typeof usePages<T>>;

export function useEntry(id: string) {
  return useQuery({ queryKey: ["entry", id], queryFn: () => data(api.GET("/api/v1/entries/{id}", about(id))) });
}
