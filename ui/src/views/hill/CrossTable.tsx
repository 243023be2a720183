import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { WarriorLink } from "../../parts/links";
import css from "./hill.module.css";

type Row = Schema["StandingView"];

export function CrossTable({ rows }: { rows: readonly Row[] }) {
  return (
    <Panel
      title="Cross table"
      aside={<span className="label">Row's score against column · red where it leads</span>}
    >
      <div className="scrolls">
        <table className={css.cross}>
          <thead>
            <tr>
              <th aria-label="Warrior" />
              {rows.map(({ warrior_id, name, rank }) => (
                <th key={warrior_id} scope="col" title={name}>
                  {rank}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.warrior_id}>
                <th scope="row">
                  {String(row.rank).padStart(2, "0")}{" "}
                  <WarriorLink id={row.warrior_id} name={row.name} />
                </th>
                {rows.map((rival, place) => (
                  <td key={rival.warrior_id} className={rival === row ? css.itself : undefined}>
                    {rival !== row && <Meeting row={row} rival={rival} place={place} />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}

function Meeting({ row, rival, place }: { row: Row; rival: Row; place: number }) {
  const record = row.against?.[place];
  if (!record)
    return (
      <span className="dim" title="No match between these two counts">
        ·
      </span>
    );
  const [wins = 0, ties = 0, losses = 0] = record;
  const rounds = wins + ties + losses || 1;
  const lead = (wins - losses) / rounds;
  const label = `${row.name} against ${rival.name}: won ${wins}, tied ${ties}, lost ${losses}`;
  const shade = `color-mix(in srgb, var(--red) ${12 + 55 * lead}%, transparent)`;
  return (
    <Link
      href={`/matches/${row.match_ids?.[place]}`}
      title={label}
      aria-label={label}
      style={lead > 0 ? { background: shade, fontWeight: 800 } : { color: "var(--dim)" }}
    >
      {Math.round((100 * (3 * wins + ties)) / (3 * rounds))}
    </Link>
  );
}
