import { useMemo } from "react";
import { letterOf } from "../../battle/seats";
import { colourOf } from "../../parts/colours";
import { Panel } from "../../parts/layout";
import { Legend, LineChart, type Series } from "../../parts/LineChart";
import type { SideSight, Sight } from "./sight";

interface Props {
  names: readonly string[];
  sights: readonly Sight[];
  tick: number;
}

const MEASURES = {
  "Processes over time": (side: SideSight) => side.processes.length,
  "Kills over time": (side: SideSight) => side.inside?.kills,
};

export function Charts(props: Props) {
  return (
    <div className="columns">
      <Chart {...props} title="Processes over time" />
      <Chart {...props} title="Kills over time" />
    </div>
  );
}

function Chart({ names, sights, tick, title }: Props & { title: keyof typeof MEASURES }) {
  const series = useMemo(
    () =>
      names.map((name, seat): Series => {
        const points = sights.flatMap(({ tick, sides }) => {
          const value = MEASURES[title](sides[seat]!);
          return value === undefined ? [] : [[tick, value] as const];
        });
        const note = sights[0]!.sides[seat]!.inside
          ? ""
          : points.length
            ? " (in view)"
            : " (unknown)";
        return { name: `${letterOf(seat)}${note} ${name}`, colour: colourOf(seat), points };
      }),
    [names, sights, title],
  );
  return (
    <Panel title={title}>
      <LineChart label={title} series={series} cursor={tick} height="9rem" fromZero />
      <Legend series={series} />
    </Panel>
  );
}
