import type { Film, Step } from "./film";

/** What the text around the core says of one cycle. Unlike a film's state, it never changes. */
export interface Reading {
  cycle: number;
  seats: { processes: number; territory: number; queue: number[]; running: Step | null }[];
  /** The newest first. */
  log: Step[];
}

const QUEUE_SHOWN = 6;
const LOG_SHOWN = 8;

/** A film with a note stops before its round does, and so has no result. */
export const isOver = (film: Film, cycle: number) => cycle === film.cycles && !film.note;

export function read(film: Film, cycle: number): Reading {
  const state = film.seek(cycle);
  return {
    cycle,
    seats: state.processes.map((processes, seat) => ({
      processes,
      territory: state.territory[seat]!,
      queue: [...state.heads(seat, QUEUE_SHOWN)],
      running: state.running(seat),
    })),
    log: state.log(LOG_SHOWN).toReversed(),
  };
}
