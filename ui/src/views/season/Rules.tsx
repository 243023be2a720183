import type { Schema } from "../../api/client";
import { Facts, Panel } from "../../parts/layout";
import { changeText, turnsText, type Season } from "./model";
import css from "./season.module.css";

export function Rules({ season: { rules, in_force, announced } }: { season: Season }) {
  const line = (state: string, { change, first_turn, last_turn }: Schema["Scheduled"]) => (
    <p key={first_turn} className="row">
      <span className={state === "in force" ? `tag ${css.lamp}` : "tag"}>{state}</span>
      <b className={css.change}>{changeText(change)}</b>
      <span className="dim">{turnsText(first_turn, last_turn)}</span>
    </p>
  );
  return (
    <Panel title="Rules now">
      {in_force.map((one) => line("in force", one))}
      {announced.map((one) => line("announced", one))}
      {!in_force.length && !announced.length && <p className="dim">No change is in force.</p>}
      <Terms terms={rules} />
    </Panel>
  );
}

export function Terms({ terms }: { terms: Schema["Terms"] }) {
  const banned = [...(terms.banned_opcodes ?? []), ...(terms.banned_modes ?? [])];
  return (
    <div className={css.terms}>
      <Facts
        facts={{
          Core: terms.core_size,
          Cycles: `${terms.cycles} × core`,
          Processes: terms.processes,
          Length: terms.length,
          Separation: terms.separation,
          "Read limit": terms.read_limit,
          "Write limit": terms.write_limit,
          Banned: banned.join(" ") || null,
          Tie: terms.tie_value,
          Melee: `${terms.melee_weight}%`,
          Bounty: terms.bounty ? `${terms.bounty}%` : null,
          Rounds: terms.rounds,
        }}
      />
    </div>
  );
}
