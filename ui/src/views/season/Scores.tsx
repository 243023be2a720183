import { colourOf } from "../../parts/colours";
import { Panel } from "../../parts/layout";
import { Legend, LineChart, type Series } from "../../parts/LineChart";
import { whole } from "../../parts/format";
import { contendersOf, points, turnsText, type Season } from "./model";
import css from "./season.module.css";
import { Who } from "./Who";

export function Scores({ season, cursor }: { season: Season; cursor?: number }) {
  const seats = contendersOf(season).map(({ name, score, scripted }, index) => ({
    name,
    score: score ?? 0,
    label: scripted ? `${name} (scripted)` : name,
    colour: colourOf(index),
  }));
  const best = Math.max(1, ...seats.map(({ score }) => score));
  const series = seats.map(({ name, label, colour }) => ({
    name: label,
    colour,
    points: totalsOf(season, name),
  }));
  return (
    <Panel title="Scores">
      <ol className={css.list}>
        {[...seats]
          .sort((a, b) => b.score - a.score)
          .map(({ name, score, colour }) => (
            <li key={name} className={css.standing}>
              <Who season={season} name={name} />
              <Lamp season={season} name={name} />
              <strong>{points(score)}</strong>
              <span
                className={css.bar}
                style={{ width: `${(100 * score) / best}%`, background: colour }}
              />
            </li>
          ))}
      </ol>
      {season.alliances
        .filter(({ broken_in, last_turn }) => !broken_in && last_turn >= season.turn)
        .map(({ members: [one = "", other = ""], first_turn, last_turn }) => (
          <p key={`${one} ${first_turn}`} className={css.small}>
            <span className="tag">allied</span> <Who season={season} name={one} /> +{" "}
            <Who season={season} name={other} />{" "}
            <span className="dim">{turnsText(first_turn, last_turn)}</span>
          </p>
        ))}
      {season.history[0]?.telemetry && (
        <>
          <LineChart
            label="Total score by turn"
            series={series}
            cursor={cursor}
            height="9rem"
            formatX={(turn) => `turn ${turn}`}
            formatY={(score) => whole(Math.round(score))}
          />
          <Legend series={series} />
        </>
      )}
    </Panel>
  );
}

function Lamp({ season: { winners, history }, name }: { season: Season; name: string }) {
  const turn = history.at(-1);
  if (winners.includes(name)) return <span className={`tag ${css.lamp}`}>winner</span>;
  if (turn?.timeouts.includes(name)) return <span className={`tag ${css.alarm}`}>TIMEOUT</span>;
  if (!turn || winners.length) return <span />;
  if (turn.submitted.includes(name)) return <span className={`tag ${css.lamp}`}>submitted</span>;
  return <span className="tag">waiting</span>;
}

function totalsOf({ history }: Season, name: string): Series["points"] {
  let total = 0;
  const scored = history.filter(({ telemetry }) => telemetry);
  return [
    [0, 0],
    ...scored.map(({ turn, scores }) => [turn, (total += scores[name]?.points ?? 0)] as const),
  ];
}
