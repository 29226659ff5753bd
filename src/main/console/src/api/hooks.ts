import { notifications } from "@mantine/notifications";
import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { about, api, ApiError, data } from "./client";
import { forget, secret } from "./session";

export const ME = ["me"];

/** Who the kept key or token stands for. One that is refused is forgotten. */
export async function findCaller() {
  if (!(await secret())) return null;
  try {
    return await data(api.GET("/api/v1/me"));
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    await forget();
    throw new ApiError(401, "The server did not accept that key or token.");
  }
}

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
    onSuccess: () => void reload(),
  }),
});

/** Asks again for what is shown. A first answer that is on its way may be older than the change, so it is dropped. */
export async function reload(queryKey: unknown[] = []) {
  await queries.cancelQueries({ queryKey });
  await queries.invalidateQueries({ queryKey });
}

/** A change that needs no dialog. A notification says why it failed. */
export function useAction<Argument = void>(run: (argument: Argument) => Promise<unknown>) {
  return useMutation({
    mutationFn: run,
    onError: (error) => notifications.show({ color: "red", message: error.message }),
  });
}

/** A listing that grows by pages. Its `data` is all the items so far. */
export function usePages<T>(
  key: unknown[],
  fetch: (after?: string) => Promise<{ data?: { items?: T[]; next?: string } }>,
  pollEvery?: (items: T[]) => number,
) {
  return useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam }) => data(fetch(pageParam)),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items ?? []),
    refetchInterval: ({ state }) => pollEvery?.(state.data?.pages.flatMap((page) => page.items ?? []) ?? []),
  });
}

export type Pages<T> = ReturnType<typeof usePages<T>>;

export function useNameSearch(query: string) {
  return useQuery({
    queryKey: ["names", query],
    queryFn: ({ signal }) => data(api.GET("/api/v1/names", { params: { query: { query } }, signal })),
    placeholderData: keepPreviousData,
    enabled: /[^\s.`]/.test(query),
  });
}

export function useEntry(id: string) {
  return useQuery({ queryKey: ["entry", id], queryFn: () => data(api.GET("/api/v1/entries/{id}", about(id))) });
}
