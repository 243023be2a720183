import type { Schema } from "../../api/client";

/** The parts of a step's mark. */
export const WRITES = 3;
export const SPLIT = 4;
export const DIED = 8;
export const OPENS_CYCLE = 16;

/** `writes` has the addresses of one step after another; the others have an item for each step. */
export interface Steps {
  pcs: Uint16Array;
  offsets: Uint16Array;
  writes: Uint16Array;
  seats: Uint8Array;
  marks: Uint8Array;
}

/** Some whole cycles of a round, laid out as docs/streams.md says. */
export interface Reel extends Steps {
  label: Schema["FilmLabel"];
  /** By seat, the processes that wait at its end. */
  queues: Uint16Array[];
}

export function decode(buffer: ArrayBuffer): Reel {
  let read = 4;
  const take = (size: number) => (read += size) - size;
  const bytes = (count: number) => new Uint8Array(buffer, take(count), count);
  const words = (count: number) => new Uint16Array(buffer, take(2 * count), count);
  const text = new TextDecoder().decode(bytes(new DataView(buffer).getUint32(0, true)));
  const label = JSON.parse(text) as Reel["label"];
  return {
    label,
    pcs: words(label.steps),
    offsets: words(label.steps),
    writes: words(label.writes),
    queues: label.warriors.map(({ queued }) => words(queued)),
    seats: bytes(label.steps),
    marks: bytes(label.steps),
  };
}

/** One reel with the steps and moments of both. */
export function splice(first: Reel, second: Reel): Reel {
  const moments = [...first.label.moments, ...second.label.moments];
  function join<K extends keyof Steps>(part: K, Kind: new (length: number) => Steps[K]) {
    const whole = new Kind(first[part].length + second[part].length);
    whole.set(first[part]);
    whole.set(second[part], first[part].length);
    return whole;
  }
  return {
    label: {
      ...second.label,
      steps: first.label.steps + second.label.steps,
      writes: first.label.writes + second.label.writes,
      moments: moments.sort((one, other) => one.cycle - other.cycle),
      again: first.label.again,
    },
    queues: second.queues,
    pcs: join("pcs", Uint16Array),
    offsets: join("offsets", Uint16Array),
    writes: join("writes", Uint16Array),
    seats: join("seats", Uint8Array),
    marks: join("marks", Uint8Array),
  };
}
