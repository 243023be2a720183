import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { http, result, type Schema } from "../../api/client";
import { Seat } from "../../battle/seats";
import { moment } from "../../parts/format";
import { Facts, Panel } from "../../parts/layout";
import { PlayerLink } from "../../parts/links";
import { save } from "../../parts/save";
import { Failure } from "../../parts/states";
import { Table } from "../../parts/Table";

/** What both bots are told at the end, whatever their fog. */
export function Result({ duel }: { duel: Schema["DuelView"] }) {
  const { id, winner, first_leg_id: firstLeg } = duel;
  // A plain link would go without the token, and get a spectator's copy.
  const download = useMutation({
    mutationFn: () =>
      result(
        http.GET("/api/duels/{duel_id}/export", {
          params: { path: { duel_id: id } },
          parseAs: "blob",
        }),
      ),
    onSuccess: (lines) => save(`duel-${id}.jsonl`, lines),
  });
  return (
    <Panel
      title="Result"
      aside={
        <button disabled={download.isPending} onClick={() => download.mutate()}>
          Export JSON Lines
        </button>
      }
    >
      <Failure error={download.error} />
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
