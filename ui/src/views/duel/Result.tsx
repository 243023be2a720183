import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { Seat } from "../../battle/seats";
import { moment } from "../../parts/format";
import { Facts, Panel } from "../../parts/layout";
import { PlayerLink } from "../../parts/links";
import { Table } from "../../parts/Table";

/** What both bots are told at the end, whatever their fog. */
export function Result({ duel }: { duel: Schema["DuelView"] }) {
  const { id, winner, first_leg_id: firstLeg } = duel;
  return (
    <Panel
      title="Result"
      aside={
        <a href={`/api/duels/${id}/export`} download>
          Export as JSON Lines
        </a>
      }
    >
      <Table
        rows={duel.sides}
        rowKey={(_, seat) => seat}
        empty="No bots."
        columns={[
          {
            title: "Bot",
            className: "grow",
            cell: ({ name }, seat) => <Seat {...{ seat, name }} />,
          },
          {
            title: "Player",
            className: "optional",
            cell: (one) => <PlayerLink name={one.player} />,
          },
          { title: "Kills", className: "number", cell: ({ kills }) => kills },
          {
            title: "Result",
            cell: (_, seat) => (winner == null ? "draw" : winner === seat ? <b>win</b> : "loss"),
          },
        ]}
      />
      <Facts
        facts={{
          "Ended by": duel.end_reason?.replaceAll("_", " "),
          Ladder: duel.rated ? <Link href="/ladder/duel">rated</Link> : "not rated",
          "First leg": firstLeg && <Link href={`/duels/${firstLeg}`}>duel {firstLeg}</Link>,
          Seed: duel.seed,
          Engine: duel.engine_version,
          Played: moment(duel.created_at),
        }}
      />
    </Panel>
  );
}
