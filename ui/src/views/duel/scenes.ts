import type { Schema } from "../../api/client";

export interface Order {
  op: string;
  /** The cell that it is aimed at. Unknown for ending a process that does not exist. */
  address: number | undefined;
  detail: string;
  refusal: string | undefined;
}

/** The whole truth at one tick, with the orders that were given on seeing it. */
export type Scene = ReturnType<typeof sceneOf>;

type Sent = Fetched<Schema["Scene"]>;
/** The client types a pair as a list. */
type Fetched<T> = T extends object
  ? { [K in keyof T]: Fetched<T[K] extends number[] ? number[] : T[K]> }
  : T;

export function sceneOf({ tick, owners, sides }: Sent) {
  return {
    tick,
    owner: Uint8Array.from(owners, (seat) => (seat === "." ? 0 : Number(seat) + 1)),
    sides: sides.map((side) => ({
      processes: side.processes.map(([, address]) => address!),
      kills: side.kills,
      visible: side.visible,
      orders: ordersOf(side),
      passed: side.passed,
    })),
  };
}

function ordersOf({ actions, refused, processes }: Sent["sides"][number]): Order[] {
  const reasons = new Map(refused.map(({ index, reason }) => [index, reason]));
  return actions.map((action, index) => ({
    op: action.op,
    address:
      action.op === "end" ? processes.find(([id]) => id === action.process)?.[1] : action.address,
    detail:
      action.op === "write"
        ? action.instruction
        : action.op === "spawn"
          ? ""
          : `process ${action.process}`,
    refusal: reasons.get(index)?.replaceAll("_", " "),
  }));
}
