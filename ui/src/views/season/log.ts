/** A season's public events, for what was said and offered along the way. */

import { useQuery } from "@tanstack/react-query";
import type { MethodResponse } from "openapi-fetch";
import { http, queries, result } from "../../api/client";

const ROUTE = "/api/seasons/{season_id}/events";

export type Log = MethodResponse<typeof http, "get", typeof ROUTE>["events"];
type Event = Log[number]["data"];
export type Entry<Type extends Event["type"]> = {
  [One in Type]: { id: number; turn: number; type: One; data: Extract<Event, { type: One }> };
}[Type];

export function only<Type extends Event["type"]>(log: Log, ...types: Type[]) {
  return log.filter(({ type }) => types.includes(type as Type)) as unknown as Entry<Type>[];
}

/** Newest first. A log only grows, so a refetch stops at the events that it already has. */
export function useLog(season_id: number) {
  const queryKey = ["log", ROUTE, season_id];
  return useQuery({
    queryKey,
    queryFn: async ({ signal }) => {
      const known = queries.getQueryData<Log>(queryKey) ?? [];
      const newest = known[0]?.id ?? 0;
      const fresh: Log = [];
      let before_id: number | null | undefined;
      do {
        const query = { limit: newest && !before_id ? 20 : 200, before_id };
        const params = { path: { season_id }, query };
        const page = await result(http.GET(ROUTE, { params, signal }));
        fresh.push(...page.events.filter(({ id }) => id > newest));
        before_id = page.next_before_id;
      } while (before_id && before_id > newest + 1);
      return [...fresh, ...known];
    },
  });
}
