/** What names a round of the workbench: the body of `POST /api/film`. */
export interface TrialRound {
  source?: string | null;
  warrior_id?: number | null;
  ruleset?: string | null;
  /** From an example of `explain`, or a film's `again`. */
  replay?: string | null;
  opponent_id?: number | null;
  opponent_source?: string | null;
  /** Refused against a hidden opponent. With none, the server picks a round. */
  seed?: number | null;
  rounds?: number | "all" | null;
  index?: number | null;
}

export type RoundSource = { matchId: number; index: number } | { trial: TrialRound };

export interface Moment {
  /** `contact`: `seat` first touched another's cell. `fatal_write`: what `seat` later died of. */
  kind: "contact" | "fatal_write" | "death";
  cycle: number;
  seat: number;
  address: number;
  /** The other warrior: the one touched, or the writer of the fatal cell. */
  by: number | null;
}

export interface Sample {
  cycle: number;
  /** By seat. */
  processes: number[];
  territory: number[];
}

export interface Step {
  cycle: number;
  seat: number;
  pc: number;
  /** In the source of `seat`. Null if that is hidden, or the cell is none of its lines. */
  line: number | null;
  wrote: number[];
  effect: "ran" | "split" | "died";
}

/** The core after a cycle. The next `seek` changes it in place. */
export interface CoreState {
  /** 0 is loading. */
  readonly cycle: number;
  /** For each cell, 1 more than the seat that last wrote it, or 0. */
  readonly owner: Uint8Array;
  /** For each cell, the cycle of its last write. */
  readonly writtenAt: Uint32Array;
  /** By seat. */
  readonly processes: readonly number[];
  readonly territory: readonly number[];
  /** The addresses of a warrior's first `limit` processes, the next to run first. */
  heads(seat: number, limit: number): Uint16Array;
  /** The last step that a warrior ran, with its `pc` and `line`. Null at cycle 0. */
  running(seat: number): Step | null;
  /** The last `limit` steps, oldest first. */
  log(limit: number): Step[];
}

export interface Film {
  readonly coreSize: number;
  readonly names: readonly string[];
  /** Load addresses. */
  readonly positions: readonly number[];
  /** The last cycle that `seek` reaches. */
  readonly cycles: number;
  /** Null is a tie. */
  readonly winner: number | null;
  readonly survivors: readonly number[];
  /** In order of cycle. */
  readonly moments: readonly Moment[];
  readonly history: readonly Sample[];
  /** What the viewer should be told, such as that the film stops before the round does. */
  readonly note: string | null;
  seek(cycle: number): CoreState;
}
