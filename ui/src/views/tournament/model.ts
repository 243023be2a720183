import { api, type Schema } from "../../api/client";

export type Tournament = Schema["TournamentView"];
export type Game = NonNullable<Tournament["games"]>[number];

export const FORMATS: Record<Tournament["format"], string> = {
  round_robin: "Round robin",
  elimination: "Elimination",
  swiss: "Swiss",
};

export function tournamentQuery(id: number, stage?: number) {
  return api.queryOptions("get", "/api/tournaments/{tournament_id}", {
    params: { path: { tournament_id: id }, query: { detail: true, stage } },
  });
}

export function progress({ status, stage, stages }: Schema["TournamentBrief"]) {
  return status === "running" ? `stage ${stage} of ${stages}` : status;
}
