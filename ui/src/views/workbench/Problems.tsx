import type { Schema } from "../../api/client";
import { whole } from "../../parts/format";
import { Facts } from "../../parts/layout";
import type { Problem } from "./check";
import type { EditorHandle } from "./Editor";

const MOST_LISTED = 50;

interface Props extends EditorHandle {
  report: Schema["CheckView"];
  problems: Problem[];
  stale: boolean;
}

export function Problems({ report, problems, stale, goTo, correct }: Props) {
  return (
    <>
      {problems.length > 0 && (
        <ul className="wb-list" aria-label="Problems">
          {problems.slice(0, MOST_LISTED).map((problem, index) => (
            <li key={index}>
              <span className={`tag wb-${problem.kind}`}>{problem.kind}</span>
              <p>
                {problem.message}
                {problem.fix && <span className="wb-aside">Fix: {problem.fix}</span>}
              </p>
              {problem.meant && (
                <button disabled={stale} onClick={() => correct(problem)}>
                  Fix
                </button>
              )}
              {problem.line && <button onClick={() => goTo(problem)}>Line {problem.line}</button>}
            </li>
          ))}
          {problems.length > MOST_LISTED && (
            <li className="dim">{whole(problems.length - MOST_LISTED)} more are in the editor.</li>
          )}
        </ul>
      )}
      {report.ok && (
        <Facts
          facts={{
            Style: report.style,
            Alone: report.died_at ? `dies in cycle ${whole(report.died_at)}` : "survives",
            Processes: whole(report.max_processes ?? 0),
            Reach: `${Math.round(100 * (report.reach ?? 0))}% of the core`,
            Copies: report.copies,
          }}
        />
      )}
    </>
  );
}
