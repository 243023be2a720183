import { memo, type CSSProperties } from "react";
import { colourOf } from "../parts/colours";
import { whole } from "../parts/format";
import { Facts, Panel } from "../parts/layout";
import { Empty } from "../parts/states";
import { Source } from "../redcode/Source";
import type { Film } from "./film";
import { isOver, type Reading } from "./reading";
import { Seat } from "./seats";

interface Props {
  film: Film;
  seat: number;
  reading: Reading;
  text: string | null | undefined;
}

export const WarriorPanel = memo(function WarriorPanel({ film, seat, reading, text }: Props) {
  const { processes, territory, running } = reading.seats[seat]!;
  const share = (100 * territory) / film.coreSize;
  const won = isOver(film, reading.cycle) && film.winner === seat;
  return (
    <div className="warrior" style={{ "--source-mark": colourOf(seat) } as CSSProperties}>
      <Panel
        title={<Seat seat={seat} name={film.names[seat]} />}
        aside={
          <span className={`tag ${won ? "won" : processes ? "" : "dead"}`}>
            {won ? "winner" : processes ? "alive" : "dead"}
          </span>
        }
      >
        <Facts
          facts={{
            Processes: whole(processes),
            Core: `${share.toFixed(1)}%`,
            Line: running?.line ?? "–",
          }}
        />
        <div className="warrior-share">
          <i style={{ width: `${share}%` }} />
        </div>
        {text ? <Source text={text} line={running?.line} /> : <Empty>Source not shown.</Empty>}
      </Panel>
    </div>
  );
});
