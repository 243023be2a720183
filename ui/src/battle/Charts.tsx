import { memo, useMemo } from "react";
import { colourOf } from "../parts/colours";
import { Panel } from "../parts/layout";
import { Legend, LineChart, type Series } from "../parts/LineChart";
import type { Film } from "./film";
import { letterOf } from "./seats";

const TITLES = { processes: "Processes over time", territory: "Territory over time" };

export const Charts = memo(function Charts({ film, cycle }: { film: Film; cycle: number }) {
  return (
    <div className="columns">
      <Chart film={film} cycle={cycle} measure="processes" />
      <Chart film={film} cycle={cycle} measure="territory" />
    </div>
  );
});

function Chart(props: { film: Film; cycle: number; measure: keyof typeof TITLES }) {
  const { film, cycle, measure } = props;
  const series = useMemo(
    () =>
      film.names.map((name, seat): Series => ({
        name: `${letterOf(seat)} ${name}`,
        colour: colourOf(seat),
        points: film.history.map((sample) => [sample.cycle, sample[measure][seat]!]),
      })),
    [film, measure],
  );
  return (
    <Panel title={TITLES[measure]}>
      <LineChart label={TITLES[measure]} series={series} cursor={cycle} height="9rem" fromZero />
      <Legend series={series} />
    </Panel>
  );
}
