import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { whole } from "../../parts/format";
import { PlayerLink, WarriorLink } from "../../parts/links";
import { Table, type Column } from "../../parts/Table";
import css from "./ladder.module.css";

type Row = Schema["RatingView"];

interface Props {
  board: Schema["Board"];
  rows: readonly Row[];
  ofDuels?: boolean;
  /** The row that is charted alone. */
  picked?: number;
  pick?: (index: number) => void;
}

export const subjectOf = (row: Row) => String(row.warrior_id ?? row.bot_id ?? row.name);

export function Ratings({ board, rows, ofDuels, picked, pick }: Props) {
  const low = Math.min(...rows.map((row) => row.rating));
  const high = Math.max(...rows.map((row) => row.mu + 3 * row.sigma));
  const share = (span: number) => `${(100 * span) / (high - low)}%`;
  const columns: Column<Row>[] = [
    { title: "#", className: "number", cell: (row) => row.rank },
    { title: board.slice(0, -1), cell: (row) => <Subject board={board} row={row} /> },
    {
      title: "Rating",
      className: "number",
      cell: (row) => (
        <>
          <b>{row.rating.toFixed(1)}</b>
          <span className={css.doubt}>{row.provisional && <abbr title="Provisional">?</abbr>}</span>
        </>
      ),
    },
    {
      title: "Skill",
      className: "number optional dim",
      cell: (row) => `${row.mu.toFixed(1)} ± ${row.sigma.toFixed(1)}`,
    },
    {
      title: "Range",
      className: "grow optional",
      cell: (row) => (
        <span
          className={row.provisional ? `${css.range} ${css.provisional}` : css.range}
          style={{ marginLeft: share(row.rating - low), width: share(6 * row.sigma) }}
        />
      ),
    },
    { title: "Games", className: "number optional", cell: (row) => whole(row.games) },
  ];
  if (pick)
    columns.push({
      title: "Chart alone",
      cell: (row, index) => (
        <input
          type="checkbox"
          aria-label={`Chart only ${row.name}`}
          checked={index === picked}
          onChange={() => pick(index)}
        />
      ),
    });
  return (
    <>
      <Table
        rows={rows}
        columns={columns}
        rowKey={subjectOf}
        empty={
          <span>
            Nobody is rated yet. Ratings come from {ofDuels ? "duels" : "matches"} between different{" "}
            {board === "models" ? "declared models" : "players"}
            {ofDuels ? (
              "."
            ) : (
              <>
                , on <Link href="/hills">hills</Link> and in tournaments.
              </>
            )}
          </span>
        }
      />
      {rows.length > 0 && (
        <p className="dim">
          A rating is the low end of the range in which the skill lies: three sigmas under the
          estimate. A ? marks one that is provisional, from too few games.
        </p>
      )}
    </>
  );
}

function Subject({ board, row }: { board: Schema["Board"]; row: Row }) {
  if (board === "players") return <PlayerLink name={row.name} />;
  return (
    <>
      {row.bot_id != null && row.version ? (
        <Link href={`/bots/${row.bot_id}`} className="name">
          <bdi>{row.name}</bdi>
        </Link>
      ) : row.warrior_id == null ? (
        <bdi className="name">{row.name}</bdi>
      ) : (
        <WarriorLink id={row.warrior_id} name={row.name} />
      )}{" "}
      {row.player && (
        <span className="optional">
          <PlayerLink name={row.player} />
        </span>
      )}
    </>
  );
}
