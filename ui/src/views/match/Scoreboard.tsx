import { useMemo, useState } from "react";
import type { Schema } from "../../api/client";
import { letterOf } from "../../battle/seats";
import { colourOf } from "../../parts/colours";
import { counted } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { Legend, LineChart, type Series } from "../../parts/LineChart";

interface Props {
  match: Schema["MatchView"];
  index: number;
  /** Absent if no round can be watched. */
  watch?: (index: number) => void;
}

const PAGE = 250;
const CHART_POINTS = 500;

export function Scoreboard({ match, index, watch }: Props) {
  const { winners, cycles, warriors } = match;
  const series = useMemo(() => runningWins(match), [match]);
  const [turned, setTurned] = useState<{ from: number; page: number }>();
  if (!winners) return null;
  const pages = Math.ceil(winners.length / PAGE);
  const page = turned?.from === index ? turned.page : Math.min(pages - 1, Math.floor(index / PAGE));
  const first = page * PAGE;
  const shown = winners.slice(first, first + PAGE);
  // One stop for the Tab key: the brackets go from round to round.
  const stop = index >= first && index < first + shown.length ? index : first;
  return (
    <Panel
      title="Score by round"
      aside={
        pages > 1 && (
          <select
            aria-label="Rounds listed"
            value={page}
            onChange={({ target }) => setTurned({ from: index, page: Number(target.value) })}
          >
            {Array.from({ length: pages }, (_, one) => (
              <option key={one} value={one}>
                from {one * PAGE}
              </option>
            ))}
          </select>
        )
      }
    >
      <div className="scoreboard">
        {shown.map((winner, offset) => {
          const round = first + offset;
          const result = winner === null ? "a tie" : `${warriors[winner]?.name} wins`;
          const label = `Round ${round}: ${result} after ${counted(cycles?.[round] ?? 0, "cycle")}`;
          return (
            <button
              key={round}
              title={label}
              aria-label={label}
              aria-current={!!watch && round === index}
              tabIndex={round === stop ? 0 : -1}
              disabled={!watch}
              style={winner === null ? {} : { background: colourOf(winner), color: "var(--black)" }}
              onClick={() => watch?.(round)}
            >
              {winner === null ? "=" : letterOf(winner)}
            </button>
          );
        })}
      </div>
      {watch && (
        <p className="dim">
          Pick a round to watch it, or press <kbd>[</kbd> and <kbd>]</kbd>.
        </p>
      )}
      <LineChart label="Rounds won so far" series={series} height="7rem" fromZero />
      <Legend series={series} />
    </Panel>
  );
}

function runningWins({ warriors, winners }: Schema["MatchView"]): Series[] {
  const stride = Math.ceil((winners?.length ?? 0) / CHART_POINTS);
  return warriors.map(({ name }, seat) => {
    const points: [number, number][] = [[0, 0]];
    let won = 0;
    winners?.forEach((winner, round) => {
      if (winner === seat) won++;
      if (round % stride === 0 || round === winners.length - 1) points.push([round + 1, won]);
    });
    return { name: `${letterOf(seat)} ${name}`, colour: colourOf(seat), points };
  });
}
