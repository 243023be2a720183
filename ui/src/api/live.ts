/** The live feed. Views only use queries: an event here makes the right ones fetch again. */

import { useSyncExternalStore } from "react";
import { queries, refresh, type Schema } from "./client";

type LiveEvent = Schema["LiveEvent"];

const STALE: Record<LiveEvent["type"], string[]> = {
  match_finished: ["/api/matches/recent", "/api/ladder", "/api/tournaments", "/api/queue"],
  hill_updated: ["/api/hills", "/api/players", "/api/warriors", "/api/queue"],
  tournament_updated: ["/api/tournaments", "/api/players"],
  season_updated: ["/api/seasons"],
  duel_finished: ["/api/duels", "/api/ladder", "/api/bots"],
};
const GATHER_MS = 400;
const LONGEST_RETRY_MS = 10_000;
// Proxies close a connection that stays silent.
const KEEP_ALIVE_MS = 25_000;

let connected = false;
const watchers = new Set<() => void>();
const stale = new Set<string>();
let refreshing = false;

export function followFeed(failures = 0) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/live`);
  const keepAlive = setInterval(() => connected && socket.send(""), KEEP_ALIVE_MS);
  socket.onopen = () => {
    setConnected(true);
    // The feed has no history.
    if (failures) void queries.invalidateQueries();
    else markStale(Object.values(STALE).flat());
    failures = 0;
  };
  socket.onmessage = ({ data }: MessageEvent<string>) =>
    markStale(STALE[(JSON.parse(data) as LiveEvent).type]);
  socket.onclose = () => {
    clearInterval(keepAlive);
    setConnected(false);
    const wait = Math.min(LONGEST_RETRY_MS, 500 * 2 ** failures) * (0.5 + Math.random() / 2);
    setTimeout(followFeed, wait, failures + 1);
  };
}

export function useFeedConnected() {
  return useSyncExternalStore(watch, () => connected);
}

function markStale(prefixes: string[]) {
  for (const prefix of prefixes) stale.add(prefix);
  if (!refreshing) void refreshStale();
}

/** A hill entry is dozens of events, which share one fetch. */
async function refreshStale() {
  refreshing = true;
  while (stale.size) {
    await new Promise((resume) => setTimeout(resume, GATHER_MS));
    const prefixes = [...stale];
    stale.clear();
    await refresh(...prefixes);
  }
  refreshing = false;
}

function setConnected(now: boolean) {
  connected = now;
  watchers.forEach((watcher) => watcher());
}

function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}
