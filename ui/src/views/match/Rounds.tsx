import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { api, type Schema } from "../../api/client";
import { Battle } from "../../battle/Battle";
import { useKeys } from "../../battle/useKeys";
import { whole } from "../../parts/format";
import { Empty } from "../../parts/states";
import { naturalOf, useParam } from "../../parts/useParam";
import { Scoreboard } from "./Scoreboard";

/** A finished match: the round that the address names, and a way to the others. */
export function Rounds({ match, children }: { match: Schema["MatchView"]; children: ReactNode }) {
  const [params, setParams] = useSearchParams();
  const [cycle, setCycle] = useParam("cycle");
  const count = match.winners?.length ?? 0;
  const index = naturalOf(params.get("round")) ?? 0;
  const sources = useQueries({
    queries: match.warriors.map(({ id }) =>
      api.queryOptions("get", "/api/warriors/{warrior_id}", {
        params: { path: { warrior_id: id } },
      }),
    ),
  }).map(({ data }) => data?.source);

  const watch = (round: number) => {
    if (round < 0 || round >= count || round === index) return;
    const next = new URLSearchParams(params);
    next.set("round", String(round));
    next.delete("cycle");
    setParams(next, { replace: true });
    scrollTo(0, 0);
  };
  const previous = () => watch(Math.min(index, count) - 1);
  const next = () => watch(index + 1);
  useKeys({ "[": previous, "]": next });

  return (
    <>
      {match.note ? (
        <Empty>This match cannot be watched: {match.note}.</Empty>
      ) : index >= count ? (
        <Empty>
          There is no round {index}: they run from 0 to {whole(count - 1)}.
        </Empty>
      ) : (
        <Battle
          source={{ matchId: match.id, index }}
          sources={sources}
          startAt={naturalOf(cycle)}
          onRest={(at) => setCycle(String(at ?? ""))}
        >
          <nav className="round-picker" aria-label="Rounds">
            <button aria-label="Previous round" title="[" disabled={!index} onClick={previous}>
              ‹
            </button>
            <span className="label">Round {index}</span>
            <button aria-label="Next round" title="]" disabled={index + 1 >= count} onClick={next}>
              ›
            </button>
          </nav>
        </Battle>
      )}
      <div className="columns match-results">
        <Scoreboard match={match} index={index} watch={match.note ? undefined : watch} />
        {children}
      </div>
    </>
  );
}
