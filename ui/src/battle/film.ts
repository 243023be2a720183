import { useQuery } from "@tanstack/react-query";
import { load } from "./model/load";
import type { RoundSource } from "./model/types";

export type { CoreState, Film, Moment, RoundSource, Sample, Step, TrialRound } from "./model/types";

/** A round that can be shown at any cycle. Films are large, so an unused one is dropped at once. */
export function useFilm(source: RoundSource) {
  return useQuery({
    queryKey: ["film", source],
    queryFn: ({ signal }) => load(source, signal),
    staleTime: "static",
    gcTime: 0,
    structuralSharing: false,
  });
}
