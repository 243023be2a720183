import type { MethodResponse } from "openapi-fetch";
import type { http, Schema } from "../../api/client";

// Not Schema["SeasonView"], whose pairs the client hands over as plain lists.
export type Season = MethodResponse<typeof http, "get", "/api/seasons/{season_id}">;
export type Turn = Season["history"][number];

export const PHASES: Record<Season["phase"], string> = {
  created: "Not started",
  submitting: "Submitting",
  fighting: "Fighting",
  council: "Council",
  finished: "Finished",
  evolution: "Evolution",
  closed: "Closed",
};

/** The figures of the telemetry, each from 0 to 1. */
export const FIGURES = {
  diversity: "Diversity",
  repetition: "Repetition",
  predictability: "Predictability",
  score_spread: "Score spread",
  leader_advantage: "Leader's advantage",
  tie_rate: "Tie rate",
  alliance_concentration: "Allied points",
} as const;
export const figures = Object.entries(FIGURES) as [keyof typeof FIGURES, string][];

export const percent = (share: number) => `${Math.round(100 * share)}%`;
export const points = (score: number) => score.toFixed(1);

/** In the order of their colours. */
export const contendersOf = ({ seats }: Pick<Season, "seats">) =>
  seats.filter(({ role }) => role === "contender");

/** For each match, by its own seats: a contender keeps its colour wherever it is drawn. */
export function battleColours(season: Season) {
  const names = contendersOf(season).map(({ name }) => name);
  return new Map(
    season.history
      .flatMap(({ battles }) => battles)
      .map(({ match_id, seats }) => [match_id, seats.map((name) => names.indexOf(name))]),
  );
}

export function changeText({ kind, value }: Schema["Change"]) {
  const units: Partial<Record<typeof kind, string>> = {
    cycles: " × core",
    melee_weight: "%",
    bounty: "%",
  };
  return `${kind.replace("_", " ")} ${value}${units[kind] ?? ""}`;
}

export const turnsText = (first: number, last: number) =>
  first === last ? `turn ${first}` : `turns ${first}–${last}`;
