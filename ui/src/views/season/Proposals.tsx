import type { ReactNode } from "react";
import type { Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { Empty } from "../../parts/states";
import { changeText, percent, points, turnsText, type Season } from "./model";
import css from "./season.module.css";
import { Who } from "./Who";

const TESTS = ["legal", "fair", "playable"] as const;
const LOOKS = { approved: css.lamp, rejected: css.alarm, lapsed: "", pending: "" };

export function Proposals({ season }: { season: Season }) {
  const proposals = [...season.proposals].reverse();
  return (
    <Panel title="Proposals and verdicts">
      {!proposals.length && <Empty>Nothing has been proposed.</Empty>}
      <ol className={`${css.list} ${css.log} ${css.tall}`} tabIndex={0} aria-label="Proposals">
        {proposals.map((one) => (
          <Proposal key={one.proposal_id} season={season} proposal={one}>
            {one.forecast && <Forecast season={season} forecast={one.forecast} />}
          </Proposal>
        ))}
      </ol>
    </Panel>
  );
}

interface Props {
  season: Season;
  proposal: Schema["Proposal"];
  children?: ReactNode;
}

export function Proposal({ season, proposal, children }: Props) {
  const { turn, by, change, reason, first_turn, last_turn, status = "pending", verdict } = proposal;
  return (
    <li className={css.proposal}>
      <p className={css.split}>
        <span>
          <span className={`tag ${LOOKS[status]}`}>{status}</span>{" "}
          <b className={css.change}>{changeText(change)}</b>{" "}
          <span className="dim">
            {first_turn && last_turn ? `for ${turnsText(first_turn, last_turn)}` : "permanent"}
          </span>
        </span>
        <span className="label">turn {turn}</span>
      </p>
      <p>
        <Who season={season} name={by} /> <bdi>{reason}</bdi>
      </p>
      {verdict && (
        <p>
          <Who season={season} name="judge" /> <bdi>{verdict.reason}</bdi>{" "}
          <span className="dim">
            ({TESTS.map((test) => (verdict[test] ? test : `not ${test}`)).join(", ")})
          </span>
        </p>
      )}
      {children}
    </li>
  );
}

function Forecast({ season, forecast }: { season: Season; forecast: Schema["Forecast"] }) {
  return (
    <details>
      <summary className="dim">Simulated effect</summary>
      {Object.entries(forecast.seats).map(([name, { before, after, assembles }]) => (
        <p key={name}>
          <Who season={season} name={name} /> {points(before)} → {points(after)}
          {!assembles && ", no longer assembles"}
        </p>
      ))}
      <p>
        Ties: {percent(forecast.tie_rate_before)} → {percent(forecast.tie_rate_after)}
      </p>
    </details>
  );
}
