import type { Schema } from "../../api/client";
import { counted, whole } from "../../parts/format";
import { Facts } from "../../parts/layout";
import { WarriorLink } from "../../parts/links";
import { Empty } from "../../parts/states";
import { Estimate, ResultBar, ResultKey, signed } from "./charts";
import type { Benchmark, Comparison } from "./tools";
import type { Watched } from "./Watch";

type OnWatch = (round: Schema["Example"], opponent: Watched["opponent"]) => void;

export function BenchmarkReport(props: { report: Benchmark; onWatch: OnWatch }) {
  const { report, onWatch } = props;
  const opponents = (report.opponents ?? []).toSorted((a, b) => a.score - b.score);
  const total = (result: "wins" | "ties" | "losses") =>
    opponents.reduce((sum, one) => sum + one[result], 0);
  return (
    <>
      <Estimate
        label="points of 300"
        value={report.score}
        interval={report.interval}
        ticks={[0, 100, 200, 300]}
        format={(score) => score.toFixed(1)}
      />
      <ResultKey wins={total("wins")} ties={total("ties")} losses={total("losses")} />
      <ul className="wb-list wb-results" aria-label="Opponents, hardest first">
        {opponents.map((one) => (
          <li key={one.id}>
            <b className="wb-count">{Math.round(one.score)}</b>
            <p>
              <WarriorLink id={one.id!} name={one.name} />{" "}
              <span className="dim">
                {one.style} {one.wins}/{one.ties}/{one.losses}
              </span>
              <ResultBar {...one} />
              {one.main_loss && <span className="wb-aside">{one.main_loss}</span>}
            </p>
            {/* A closed opponent has no style to show, and no rounds. */}
            {one.style && (
              <button
                onClick={() => onWatch({ opponent_id: one.id }, { id: one.id!, name: one.name })}
              >
                Watch
              </button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

const VERDICTS = {
  better: "Better than",
  worse: "Worse than",
  unresolved: "Too close to tell from",
};

export function ComparisonReport({ report }: { report: Comparison }) {
  const reach = 10 * Math.ceil(Math.max(1, ...report.interval.map(Math.abs)) / 10);
  const same = report.old_score == null;
  return (
    <>
      <p className="wb-verdict">
        {same ? "The same code as" : VERDICTS[report.verdict]} {report.oldName}
      </p>
      <Estimate
        label="points, new less old"
        value={report.difference}
        interval={report.interval}
        ticks={[-reach, -reach / 2, 0, reach / 2, reach]}
        format={signed}
      />
      <Facts
        facts={{
          "Old, of 300": report.old_score?.toFixed(1),
          "New, of 300": report.new_score?.toFixed(1),
          "Rounds each": same ? null : whole(report.rounds),
        }}
      />
    </>
  );
}

interface ExplanationProps {
  report: Schema["ExplanationView"];
  onWatch: OnWatch;
  /** Absent once the lines may have moved. */
  onLine?: (line: number) => void;
}

const NAMED_OPPONENTS = 3;

export function ExplanationReport({ report, onWatch, onLine }: ExplanationProps) {
  const groups = [
    ...(report.loss_groups ?? []).map((group) => ({ ...group, kind: "loss" })),
    ...(report.tie_groups ?? []).map((group) => ({ ...group, kind: "tie" })),
  ].sort((a, b) => b.rounds - a.rounds);
  return (
    <>
      <ResultBar {...report} />
      <ResultKey {...report} />
      {report.note && <p className="dim">Note: {report.note}.</p>}
      {report.losses + report.ties === 0 && <Empty>It won every round.</Empty>}
      <ul className="wb-list wb-results" aria-label="Losses and ties, commonest first">
        {groups.map(({ kind, rounds, message, line, against, opponent_id, example }, index) => (
          <li key={index}>
            <b className="wb-count">
              {whole(rounds)}
              <span className="wb-aside">{kind === "loss" ? "lost" : "tied"}</span>
            </b>
            <p>
              {message}
              <span className="wb-bar" style={{ width: `${(100 * rounds) / groups[0]!.rounds}%` }}>
                <i className={`${kind} grow`} />
              </span>
              <span className="wb-aside">
                against{" "}
                {against.slice(0, NAMED_OPPONENTS).map((name, place) => (
                  <span key={place}>
                    {place > 0 && ", "}
                    <bdi>{name}</bdi>
                  </span>
                ))}
                {against.length > NAMED_OPPONENTS &&
                  ` and ${counted(against.length - NAMED_OPPONENTS, "other")}`}
              </span>
            </p>
            <span className="wb-actions">
              <button onClick={() => onWatch(example, { id: opponent_id!, name: against[0]! })}>
                Watch
              </button>
              {line && (
                <button disabled={!onLine} onClick={() => onLine?.(line)}>
                  Line {line}
                </button>
              )}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}
