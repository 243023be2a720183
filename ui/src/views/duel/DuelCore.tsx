import type { Schema } from "../../api/client";
import { Core, type Mark } from "../../battle/Core";
import type { Shape } from "../../battle/geometry";
import { Badge, Seat } from "../../battle/seats";
import { whole } from "../../parts/format";
import type { Sight, Viewer } from "./sight";

interface Props {
  duel: Schema["DuelView"];
  sight: Sight;
  viewer: Viewer;
  isOver: boolean;
  shape: Shape;
}

export function DuelCore({ duel: { sides, winner }, sight, viewer, isOver, shape }: Props) {
  const { owner, visible } = sight.picture;
  const describe = (address: number) => {
    if (visible?.[address] === 0) return "in the fog";
    const seat = owner[address]! - 1;
    return seat < 0 ? "nobody's" : <Seat seat={seat} name={sides[seat]!.name} />;
  };
  const label = `The core, of ${whole(owner.length)} cells`;
  return (
    <Core picture={sight.picture} marks={marksOf(sight)} {...{ shape, label, describe }}>
      {!isOver ? (
        <>
          <span className="label">Tick</span>
          <strong>{sight.tick}</strong>
        </>
      ) : winner == null ? (
        <strong>DRAW</strong>
      ) : (
        <>
          <Seat seat={winner} name={sides[winner]!.name} />
          <strong>WINS</strong>
        </>
      )}
      <span className="dim">
        {viewer === null ? (
          "the whole truth"
        ) : (
          <>
            as <Badge seat={viewer} /> sees it
          </>
        )}
      </span>
    </Core>
  );
}

/** Orders, and over them the first process of each side. */
function marksOf({ sides }: Sight): Mark[] {
  const orders = sides.flatMap(({ inside }, seat) =>
    (inside?.orders ?? []).flatMap(({ address, refusal }): Mark[] =>
      address === undefined ? [] : [{ seat, address, order: refusal ? "refused" : "done" }],
    ),
  );
  const heads = sides.flatMap(({ processes }, seat) =>
    [...new Set(processes)].slice(0, 8).map((address) => ({ seat, address })),
  );
  return [...orders, ...heads];
}
