import { memo, type CSSProperties } from "react";
import { Seat } from "../../battle/seats";
import { colourOf } from "../../parts/colours";
import { counted, whole } from "../../parts/format";
import { Facts, Panel } from "../../parts/layout";
import { Empty } from "../../parts/states";
import type { SideSight, Sight } from "./sight";

interface Props {
  seat: number;
  name: string;
  sight: Sight;
  won: boolean;
}

export const SidePanel = memo(function SidePanel({ seat, name, sight, won }: Props) {
  const { processes, cells, inside } = sight.sides[seat]!;
  const state = won ? "winner" : !inside ? "in fog" : processes.length ? "alive" : "dead";
  const size = sight.picture.owner.length;
  return (
    <div className="warrior" style={{ "--source-mark": colourOf(seat) } as CSSProperties}>
      <Panel
        title={<Seat seat={seat} name={name} />}
        aside={
          <span className={`tag ${won ? "won" : state === "dead" ? "dead" : ""}`}>{state}</span>
        }
      >
        <Facts
          facts={
            inside
              ? {
                  Processes: whole(processes.length),
                  Kills: whole(inside.kills),
                  Sees: `${((100 * inside.seen) / size).toFixed(1)}%`,
                }
              : { "Processes seen": whole(processes.length), "Cells seen": whole(cells) }
          }
        />
        <div className="duel-orders" role="group" aria-label="Orders" tabIndex={0}>
          {inside ? <Orders {...inside} /> : <Empty>Its orders and kills are in the fog.</Empty>}
        </div>
      </Panel>
    </div>
  );
});

function Orders({ orders, passed }: NonNullable<SideSight["inside"]>) {
  if (passed) return <p className="state failure">Passed: the reply was {passed}.</p>;
  if (!orders.length) return <Empty>No orders in this tick.</Empty>;
  const refused = orders.filter(({ refusal }) => refusal).length;
  return (
    <>
      <p className="label">
        <span aria-hidden>◆ </span>
        {counted(orders.length, "order")}
        {refused > 0 && (
          <>
            , <span aria-hidden>× </span>
            {refused} refused
          </>
        )}
      </p>
      <ol>
        {orders.map(({ op, address, detail, refusal }, index) => (
          <li key={index}>
            <b>{op}</b>
            <span className="number dim">{address}</span>
            <span>
              {detail} {refusal && <b className="tag dead">refused: {refusal}</b>}
            </span>
          </li>
        ))}
      </ol>
    </>
  );
}
