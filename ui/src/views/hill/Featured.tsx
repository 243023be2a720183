import { useState } from "react";
import { SeatColours } from "../../parts/colours";
import { deferred } from "../../parts/deferred";
import { Empty } from "../../parts/states";

const Showcase = deferred(async () => ({
  default: (await import("../../battle/Showcase")).Showcase,
}));

interface Props {
  matchIds: readonly (number | null | undefined)[];
  /** By match and then by seat, the numbers of the colours. */
  colours?: ReadonlyMap<number, readonly number[]>;
}

/** Plays these matches in turn. A change to the list never cuts a battle short. */
export function Featured({ matchIds, colours }: Props) {
  const ids = [...new Set(matchIds.filter((id) => id != null))];
  const [playing, play] = useState(ids[0]);
  const [shown, setShown] = useState(0);
  if (playing === undefined && ids.length) play(ids[0]);
  if (playing === undefined) return <Empty>There is no battle to show yet.</Empty>;
  const next = ids[(ids.indexOf(playing) + 1) % ids.length] ?? playing;
  return (
    <SeatColours value={colours?.get(playing) ?? []}>
      <Showcase
        matchId={playing}
        firstRound={Math.floor(shown / (ids.length || 1))}
        onEnded={() => {
          play(next);
          setShown(shown + 1);
        }}
      />
    </SeatColours>
  );
}
