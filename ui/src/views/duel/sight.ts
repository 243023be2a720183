/** What a viewer knows of a duel. The player draws from this alone, so fog holds everywhere. */

import type { Picture } from "../../battle/painter";
import type { Order, Scene } from "./scenes";

/** A seat, or null for the whole truth. */
export type Viewer = number | null;

export interface Sight {
  tick: number;
  picture: Picture;
  sides: SideSight[];
}

export interface SideSight {
  /** Of a rival under fog, only those in view. */
  processes: readonly number[];
  cells: number;
  /** Absent for a rival under fog. */
  inside?: { kills: number; seen: number; orders: readonly Order[]; passed: string | null };
}

/** How old a cell is drawn that has not just changed hands, as a part of the oldest shade. */
const SETTLED = 0.45;

export function sightsOf(scenes: readonly Scene[], viewer: Viewer): Sight[] {
  let before: Picture | undefined;
  return scenes.map(({ tick, owner: truth, sides }) => {
    const size = truth.length;
    const visible = viewer === null ? undefined : maskOf(sides[viewer]!.visible, size);
    const owner = visible ? truth.map((one, cell) => one * visible[cell]!) : truth;
    const writtenAt = new Int32Array(size).fill(-SETTLED * size);
    const held = [0, 0, 0];
    for (let cell = 0; cell < size; cell++) {
      held[owner[cell]!]!++;
      // A cell that comes out of the fog does not say when it was taken.
      if (before && before.visible?.[cell] !== 0 && before.owner[cell] !== owner[cell])
        writtenAt[cell] = -size / 40;
    }
    const known = sides.map(({ processes, visible: ranges, ...rest }, seat): SideSight => {
      const cells = held[seat + 1]!;
      if (visible && seat !== viewer)
        return { processes: processes.filter((at) => visible[at]), cells };
      const seen = ranges.reduce((sum, [start, stop]) => sum + stop! - start!, 0);
      return { processes, cells, inside: { ...rest, seen } };
    });
    before = { cycle: 0, owner, writtenAt, heads: known.map((one) => one.processes), visible };
    return { tick, picture: before, sides: known };
  });
}

function maskOf(ranges: Scene["sides"][number]["visible"], size: number) {
  const mask = new Uint8Array(size);
  for (const [start, stop] of ranges) mask.fill(1, start, stop);
  return mask;
}
