import { colourOf } from "../../parts/colours";
import { counted } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { LineChart, type Series } from "../../parts/LineChart";
import { Empty } from "../../parts/states";
import { only, type Log } from "./log";
import { figures, percent, type Season } from "./model";
import css from "./season.module.css";
import { Who } from "./Who";

export function Telemetry({ season, log, turn }: { season: Season; log: Log; turn: number }) {
  const measured = season.history.flatMap(({ turn, telemetry }) =>
    telemetry ? [{ turn, ...telemetry }] : [],
  );
  const ratings = only(log, "difficulty_rated").reverse();
  const recovery = Object.entries(measured.filter((one) => one.turn <= turn).pop()?.recovery ?? {});
  return (
    <Panel title="Telemetry" aside={turn > 0 && <span className="label">As of turn {turn}</span>}>
      {measured.length ? (
        <div className={css.gauges}>
          {figures.map(([figure, title]) => (
            <Gauge
              key={figure}
              title={title}
              turn={turn}
              format={percent}
              points={measured.map((one) => [one.turn, one[figure]])}
            />
          ))}
          <Gauge
            title="Difficulty"
            turn={turn}
            format={(rating) => `${rating}/10`}
            points={ratings.map((one) => [one.turn, one.data.rating])}
          />
        </div>
      ) : (
        <Empty>No turn has been scored yet.</Empty>
      )}
      {recovery.length > 0 && (
        <p className="row">
          <span className="label">Recovery from the last change</span>
          {recovery.map(([name, turns]) => (
            <span key={name}>
              <Who season={season} name={name} />{" "}
              {turns === null ? "not yet" : turns ? counted(turns, "turn") : "at once"}
            </span>
          ))}
        </p>
      )}
    </Panel>
  );
}

interface GaugeProps {
  title: string;
  points: Series["points"];
  turn: number;
  format: (value: number) => string;
}

function Gauge({ title, points, turn, format }: GaugeProps) {
  const reading = points.filter(([at]) => at <= turn).pop();
  return (
    <div>
      <h3>{title}</h3>
      <p className={css.readout}>{reading ? format(reading[1]) : "–"}</p>
      {points.length > 1 && (
        <LineChart
          label={`${title} by turn`}
          series={[{ name: title, colour: colourOf(0), points }]}
          cursor={reading?.[0]}
          height="5.5rem"
          formatY={format}
          fromZero
        />
      )}
    </div>
  );
}
