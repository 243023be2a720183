import { http, result } from "../../api/client";
import { develop } from "./develop";
import { decode, splice, type Reel } from "./reel";
import type { Film, RoundSource } from "./types";

// Of a million steps each. The rules allow rounds that no browser has the memory for.
const MAX_REELS = 8;

export async function load(source: RoundSource, signal: AbortSignal): Promise<Film> {
  let reel = await fetchReel(source, 0, signal);
  const same = pinned(source, reel);
  for (let reels = 1; !reel.label.end && reels < MAX_REELS; reels++)
    reel = splice(reel, await fetchReel(same, reel.label.cycle, signal));
  return develop(reel);
}

/** If the server chose the round, it would choose another for the next reel. */
function pinned(source: RoundSource, { label: { again } }: Reel): RoundSource {
  if (!again || !("trial" in source)) return source;
  const { source: code, warrior_id, ruleset, opponent_source } = source.trial;
  return { trial: { source: code, warrior_id, ruleset, opponent_source, ...again } };
}

async function fetchReel(source: RoundSource, after_cycle: number, signal: AbortSignal) {
  const options = { parseAs: "arrayBuffer", signal } as const;
  const call =
    "trial" in source
      ? http.POST("/api/film", { ...options, body: { ...source.trial, after_cycle } })
      : http.GET("/api/matches/{match_id}/rounds/{index}/film", {
          ...options,
          params: {
            path: { match_id: source.matchId, index: source.index },
            query: { after_cycle },
          },
        });
  return decode(await result<ArrayBuffer>(call));
}
