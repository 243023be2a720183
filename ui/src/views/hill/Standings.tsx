import { useLayoutEffect, useRef, useState } from "react";
import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { PlayerLink, WarriorLink } from "../../parts/links";
import { Empty } from "../../parts/states";
import css from "./hill.module.css";
import { ScoreBar } from "./HillCards";

type Row = Schema["StandingView"];

/** Vacant places are drawn down to this rank. */
const VACANCIES_TO = 10;
const SLIDE: KeyframeAnimationOptions = { duration: 900, easing: "cubic-bezier(0.7, 0, 0.2, 1)" };

export function Standings({ rows, size }: { rows: readonly Row[]; size: number }) {
  const before = usePreviousOrder(rows.map((row) => row.warrior_id));
  if (!rows.length)
    return (
      <Empty>
        Nobody lives here. <Link href="/workbench">Write the first king</Link>
      </Empty>
    );
  return (
    <table className={css.standings}>
      <thead>
        <tr>
          <th className="number">#</th>
          <th aria-label="Change" />
          <th>Warrior</th>
          <th className="optional">Player</th>
          <th className="number">Score</th>
          <th className="grow optional" aria-hidden />
          <th className={`number ${css.wide}`}>W·T·L</th>
          <th className="number optional" title="Admissions survived">
            Age
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Resident
            key={row.warrior_id}
            row={row}
            was={before ? before.indexOf(row.warrior_id) + 1 : row.rank}
          />
        ))}
      </tbody>
      <tfoot aria-hidden>
        {Array.from({ length: Math.min(size, VACANCIES_TO) - rows.length }, (_, index) => (
          <tr key={index}>
            <td className="number">{rows.length + index + 1}</td>
            <td />
            <td colSpan={6}>vacant</td>
          </tr>
        ))}
      </tfoot>
    </table>
  );
}

/** The order before its latest change, if it has changed while on screen. */
function usePreviousOrder(order: number[]) {
  const [seen, see] = useState<{ now: number[]; before?: number[] }>({ now: order });
  if (seen.now.join() !== order.join()) see({ now: order, before: seen.now });
  return seen.before;
}

/** `was` is its earlier rank, or 0 for a newcomer. */
function Resident({ row, was }: { row: Row; was: number }) {
  const element = useRef<HTMLTableRowElement>(null);
  const climb = was ? was - row.rank : 0;
  useLayoutEffect(() => {
    if (!climb || matchMedia("(prefers-reduced-motion)").matches) return;
    element.current?.animate({ translate: [`0 ${100 * climb}%`, "0 0"] }, SLIDE);
  }, [climb, row.rank]);
  return (
    <tr ref={element} className={was ? undefined : css.newcomer}>
      <td className="number">{row.rank}</td>
      <td className={climb < 0 ? `${css.move} dim` : css.move}>
        {was === 0 && <b className="accent">NEW</b>}
        {climb !== 0 && `${climb > 0 ? "▲" : "▼"}${Math.abs(climb)}`}
      </td>
      <td className={css.warrior}>
        <WarriorLink id={row.warrior_id} name={row.name} />
      </td>
      <td className={`optional ${css.player}`}>
        <PlayerLink name={row.player} />
      </td>
      <td className="number">{row.score.toFixed(1)}</td>
      <td className="optional">
        <ScoreBar score={row.score} />
      </td>
      <td className={`number dim ${css.wide}`}>
        {row.wins}·{row.ties}·{row.losses}
      </td>
      <td className="number dim optional">{row.age}</td>
    </tr>
  );
}
