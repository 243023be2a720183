import { Panel } from "../../parts/layout";
import { Empty } from "../../parts/states";
import { only, type Log } from "./log";
import type { Season } from "./model";
import { Proposal } from "./Proposals";
import css from "./season.module.css";
import { Who } from "./Who";

/** The latest that each of the council had said by the end of `turn`. */
export function Council({ season, log, turn }: { season: Season; log: Log; turn: number }) {
  const past = log.filter((event) => event.turn <= turn);
  const [seen] = only(past, "patterns_named");
  const [rated] = only(past, "difficulty_rated");
  const proposal = season.proposals.filter((one) => one.turn <= turn).pop();
  const pass = only(past, "nothing_proposed").find((one) => one.turn >= (proposal?.turn ?? 0));
  const speaker = (name: string, said: { turn: number }) => (
    <p className={css.split}>
      <Who season={season} name={name} />
      <span className="label">turn {said.turn}</span>
    </p>
  );
  return (
    <Panel title="Council">
      {!seen && !rated && !proposal && !pass && <Empty>The council has not spoken yet.</Empty>}
      <ul className={`${css.list} ${css.small}`}>
        {seen && (
          <li>
            {speaker("observer", seen)}
            {seen.data.patterns.map((pattern, index) => (
              <p key={index}>
                <span className="accent">▸</span> <bdi>{pattern}</bdi>
              </p>
            ))}
          </li>
        )}
        {rated && (
          <li>
            {speaker("difficulty", rated)}
            <b className={css.change}>{rated.data.rating}/10</b> <bdi>{rated.data.reason}</bdi>
          </li>
        )}
        {pass && (
          <li>
            {speaker(pass.data.by, pass)}
            <span className="tag">no proposal</span> <bdi>{pass.data.reason}</bdi>
          </li>
        )}
        {proposal && <Proposal season={season} proposal={proposal} />}
      </ul>
    </Panel>
  );
}
