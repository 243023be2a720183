import type { Schema } from "../../api/client";
import { Empty, Failure, Loading } from "../../parts/states";
import { useMyWarriors } from "./Open";
import { BenchmarkReport, ComparisonReport, ExplanationReport } from "./reports";
import type { Setup } from "./runs";
import { TOOLS, type Tools } from "./tools";
import type { Watched } from "./Watch";

const PURPOSES = {
  benchmark: "Scores the draft against each opponent, and marks the lines that lose.",
  compare: "Plays the draft and an earlier version on the same placements, to judge an edit.",
  explain: "Groups lost and tied rounds by the line at fault, with a round of each to watch.",
};

interface Props {
  tools: Tools;
  onWatch: (watched: Watched) => void;
  onLine: (line: number) => void;
}

export function Measure({ tools, onWatch, onLine }: Props) {
  const { shown, benchmark, compare, explain } = tools;
  const { data, error, running, stale, stop } = tools[shown];
  const watcher =
    ({ text, ruleset }: Setup) =>
    (round: Schema["Example"], opponent: Watched["opponent"]) =>
      onWatch({ trial: { source: text, ruleset, ...round }, opponent });
  return (
    <>
      <div className="wb-tabs" role="group" aria-label="Tool">
        {TOOLS.map((tool) => (
          <button key={tool} aria-pressed={tool === shown} onClick={() => tools.show(tool)}>
            {tool}
          </button>
        ))}
      </div>
      <div className="row">
        <button
          className={running ? undefined : "primary"}
          disabled={!running && !tools.ready[shown]}
          onClick={() => (running ? void stop() : tools.run(shown))}
        >
          {running ? "Stop" : `Run ${shown}`}
        </button>
        {shown === "compare" && <Baseline tools={tools} />}
        {tools.broken && !running && <span className="dim">Mend the errors first.</span>}
        {running && <Loading>Fighting</Loading>}
        {data && !running && (
          <span className="dim" role="status">
            {stale && <b className="tag wb-warning">Stale</b>}{" "}
            {stale
              ? "The draft has changed since."
              : `Against ${data.hill ? `the hill ${data.hill}` : "the house"}`}
          </span>
        )}
      </div>
      {!running && <Failure error={error} />}
      {!data && (
        <Empty>
          {PURPOSES[shown]}
          {!tools.ready[shown] &&
            !tools.broken &&
            " First run the draft and edit it, or pick a stored warrior."}
        </Empty>
      )}
      {data && (
        <div className={stale || running ? "stack wb-stale" : "stack"}>
          {shown === "benchmark" && (
            <BenchmarkReport report={benchmark.data!.report} onWatch={watcher(data)} />
          )}
          {shown === "compare" && <ComparisonReport report={compare.data!.report} />}
          {shown === "explain" && (
            <ExplanationReport
              report={explain.data!.report}
              onWatch={watcher(data)}
              onLine={stale ? undefined : onLine}
            />
          )}
        </div>
      )}
    </>
  );
}

function Baseline({ tools }: { tools: Tools }) {
  const mine = useMyWarriors();
  return (
    <select
      aria-label="Earlier version"
      value={tools.baseline}
      onChange={({ target }) => tools.setBaseline(target.value)}
    >
      <option value="">with the last run</option>
      {mine.map(({ id, name }) => (
        <option key={id} value={id}>
          with #{id} {name}
        </option>
      ))}
    </select>
  );
}
