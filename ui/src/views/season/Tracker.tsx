import { Countdown } from "./Countdown";
import { changeText, PHASES, type Season } from "./model";
import css from "./season.module.css";

interface Props {
  season: Season;
  /** The turn that the address names, if any. */
  chosen: number | undefined;
  choose: (turn?: number) => void;
}

export function Tracker({ season, chosen, choose }: Props) {
  const { turn, turns, phase, deadline, rule_changes, winners } = season;
  return (
    <section className={css.tracker} aria-label="Turn tracker">
      <p>
        <span className="label">Turn</span>
        <span className={css.readout}>
          {turn}
          <small>/{turns}</small>
        </span>
      </p>
      <p className={css.phase}>
        <span className="label">Phase</span>
        <span className={css.readout}>
          <span role="status">{PHASES[phase]}</span> {deadline && <Countdown to={deadline} />}
        </span>
      </p>
      <div className={css.turns} role="group" aria-label="Turns">
        {Array.from({ length: turns }, (_, index) => index + 1).map((number) => {
          const changes = rule_changes
            .filter((one) => one.first_turn <= number && number <= one.last_turn)
            .map(({ change }) => changeText(change));
          return (
            <button
              key={number}
              className={changes.length ? css.bent : undefined}
              title={changes.join(", ") || undefined}
              disabled={number > turn}
              aria-current={number === turn && !winners.length ? "step" : undefined}
              aria-pressed={number === chosen}
              onClick={() => choose(number === chosen ? undefined : number)}
            >
              {number}
            </button>
          );
        })}
      </div>
      {chosen && <button onClick={() => choose()}>Follow the latest</button>}
    </section>
  );
}
