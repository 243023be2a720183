import type { Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { PlayerLink, WarriorLink } from "../../parts/links";
import { Table, type Column } from "../../parts/Table";
import type { Tournament } from "./model";

type Columns = Column<Schema["PlaceView"]>[];

const ENTRANT: Columns = [
  { title: "Warrior", cell: (row) => <WarriorLink id={row.warrior_id} name={row.name} /> },
  { title: "Player", className: "grow optional", cell: (row) => <PlayerLink name={row.player} /> },
];
const RANKED: Columns = [
  { title: "#", className: "number", cell: (row) => row.rank },
  ...ENTRANT,
  { title: "Pts", className: "number", cell: (row) => <b>{row.points}</b> },
  { title: "W·D·L", className: "number", cell: (row) => row.record.join("·") },
  { title: "Byes", className: "number optional dim", cell: (row) => row.byes },
  { title: "Buchholz", className: "number optional dim", cell: (row) => row.buchholz },
  { title: "S-B", className: "number optional dim", cell: (row) => row.sonneborn_berger },
  { title: "Score", className: "number optional dim", cell: (row) => row.score },
];

export function Places({ tournament: { stage, standings } }: { tournament: Tournament }) {
  return (
    <Panel title={stage ? "Standings" : "Entrants"}>
      <Table
        rows={standings}
        columns={stage ? RANKED : ENTRANT}
        rowKey={(row) => row.warrior_id}
        empty="Nobody has entered."
      />
    </Panel>
  );
}
