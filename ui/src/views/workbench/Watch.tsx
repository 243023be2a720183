import { useEffect, useRef, useState } from "react";
import { api } from "../../api/client";
import { Battle } from "../../battle/Battle";
import type { TrialRound } from "../../battle/film";
import { Panel } from "../../parts/layout";
import type { Draft } from "./drafts";

export interface Watched {
  trial: TrialRound;
  /** Absent if the warrior runs alone. */
  opponent?: { id: number; name: string };
}

interface PickerProps {
  draft: Draft;
  /** Whose residents to offer. */
  hill: string | undefined;
  onWatch: (watched: Watched) => void;
}

export function RoundPicker({ draft, hill = "", onWatch }: PickerProps) {
  const params = { path: { hill } };
  const standings = api.useQuery("get", "/api/hills/{hill}", { params }, { enabled: !!hill });
  const residents = standings.data?.standings ?? [];
  const [chosen, choose] = useState("");
  const resident = residents.find(({ warrior_id }) => String(warrior_id) === chosen);
  const opponent = resident && { id: resident.warrior_id, name: resident.name };
  const trial = { source: draft.text, ruleset: draft.ruleset, opponent_id: opponent?.id };
  return (
    <div className="row">
      <button onClick={() => onWatch({ trial, opponent })}>Watch a round</button>
      <select aria-label="Opponent" value={chosen} onChange={({ target }) => choose(target.value)}>
        <option value="">alone in the core</option>
        {residents.map(({ warrior_id, name }) => (
          <option key={warrior_id} value={warrior_id}>
            against {name}
          </option>
        ))}
      </select>
    </div>
  );
}

interface Props {
  watched: Watched;
  draft: Draft;
  onWatch: (watched: Watched | undefined) => void;
}

export function Watch({ watched, draft, onWatch }: Props) {
  const { trial, opponent } = watched;
  const { source, ruleset, index } = trial;
  const opponent_id = opponent?.id;
  const params = { path: { warrior_id: opponent_id ?? 0 } };
  const enabled = !!opponent_id;
  const stored = api.useQuery("get", "/api/warriors/{warrior_id}", { params }, { enabled });
  const box = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement as HTMLElement);
  useEffect(() => {
    box.current!.focus({ preventScroll: true });
    box.current!.scrollIntoView();
  }, [watched]);
  function close() {
    onWatch(undefined);
    opener.focus();
  }
  // With no seed, the server places each round afresh.
  const next = { source, ruleset, opponent_id, index: (index ?? 0) + 1 };
  return (
    <div ref={box} className="wb-watch" tabIndex={-1}>
      <Panel
        title={
          opponent ? (
            <>
              Against <bdi className="name">{opponent.name}</bdi>
            </>
          ) : (
            "Alone in the core"
          )
        }
        aside={
          <>
            {source !== draft.text && <b className="tag wb-warning">An earlier text</b>}
            {opponent_id && (
              <button onClick={() => onWatch({ trial: next, opponent })}>Another round</button>
            )}
            <button onClick={close}>Close</button>
          </>
        }
      >
        <Battle source={{ trial }} sources={[source, stored.data?.source]} />
      </Panel>
    </div>
  );
}
