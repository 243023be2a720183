import { QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createClient from "openapi-react-query";
import type { components, paths } from "./schema";

export type Schema = components["schemas"];
export type Refusal = Schema["ErrorBody"];
/** The headers that say who is calling: a token, or on a trusted server a name. */
export type Credentials = Record<string, string>;

const STORED = "corewars.credentials";

export const http = createFetchClient<paths>();
export const api = createClient(http);
export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      // The live feed says when something has changed.
      staleTime: 5_000,
      retry: (failures, error) => failures < 2 && !refusalOf(error),
      // A browser that is offline can still reach an arena on its own machine.
      networkMode: "always",
    },
    mutations: { networkMode: "always" },
  },
});

http.use({
  onRequest({ request }) {
    if (request.headers.has("authorization") || request.headers.has("x-player")) return;
    for (const [name, value] of Object.entries(credentials())) request.headers.set(name, value);
  },
  onResponse({ request, response }) {
    const token = request.headers.get("authorization");
    if (response.status === 401 && token === credentials().authorization) keepCredentials(null);
  },
});

function credentials(): Credentials {
  return JSON.parse(localStorage.getItem(STORED) ?? "{}") as Credentials;
}

/** Forgets all that was fetched, since what one may see depends on who one is. */
export function keepCredentials(headers: Credentials | null) {
  if (headers) localStorage.setItem(STORED, JSON.stringify(headers));
  else localStorage.removeItem(STORED);
  forget();
}

function forget() {
  for (const query of queries.getQueryCache().getAll()) query.reset();
  // Once views have turned off the queries that need a sign-in.
  setTimeout(() => void queries.refetchQueries({ type: "active" }), 50);
}

addEventListener("storage", ({ key }) => key === STORED && forget());

/** What the server said, if it answered at all. */
export function refusalOf(error: unknown): Refusal | undefined {
  return (error as Partial<Schema["ErrorReply"]> | null)?.error;
}

/** For a call through `http`: its result, or else its refusal, thrown as `api`'s hooks throw it. */
export async function result<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw error;
  return data;
}

/** Fetches again whatever is on screen from routes that start with one of these. */
export function refresh(...prefixes: string[]) {
  return queries.invalidateQueries(
    { predicate: ({ queryKey }) => prefixes.some((one) => String(queryKey[1]).startsWith(one)) },
    // On a busy arena, a fetch that each event cancelled would never end.
    { cancelRefetch: false },
  );
}

export function useMe() {
  return api.useQuery("get", "/api/me");
}
