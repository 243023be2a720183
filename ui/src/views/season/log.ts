/** A season's public events, for what was said and offered along the way. */

import { useQuery } from "@tanstack/react-query";
import { http, queries, result, type Schema } from "../../api/client";

export interface Goods {
  sparring: number;
  source: boolean;
  length: number;
}

interface Offer {
  kind: "trade" | "alliance";
  by: string;
  to: string;
  give: Goods;
  want: Goods;
}

/** Those that the dashboard shows. The API's schema leaves an event's data open. */
interface Events {
  said: { seat: string; text: string };
  offer_made: { offer: Offer };
  offer_rejected: { offer: Offer };
  trade_settled: { offer: Offer };
  alliance_formed: { alliance: Schema["Alliance"] };
  alliance_broken: { members: string[]; by: string[] };
  patterns_named: { patterns: string[] };
  difficulty_rated: { rating: number; reason: string };
  nothing_proposed: { by: string; reason: string };
}

export type Log = Schema["SeasonEventView"][];
export type Entry<Type extends keyof Events> = {
  [One in Type]: { id: number; turn: number; type: One; data: Events[One] };
}[Type];

export function only<Type extends keyof Events>(log: Log, ...types: Type[]) {
  return log.filter(({ type }) => types.includes(type as Type)) as unknown as Entry<Type>[];
}

const ROUTE = "/api/seasons/{season_id}/events";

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
