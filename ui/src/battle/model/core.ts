import type { Footage } from "./footage";
import { DIED, OPENS_CYCLE, SPLIT, WRITES } from "./reel";
import type { CoreState, Step } from "./types";

export type Keyframe = Pick<CoreState, "cycle" | "owner" | "writtenAt" | "processes" | "territory">;

/** Starts as loaded, and plays only forwards: to go back, restore a keyframe. */
export class Core implements CoreState {
  cycle = 0;
  readonly owner: Uint8Array;
  readonly writtenAt: Uint32Array;
  processes: number[];
  territory: number[];
  private readonly footage: Footage;

  constructor(footage: Footage) {
    const { core_size: size, warriors } = footage.reel.label;
    this.footage = footage;
    this.owner = new Uint8Array(size);
    this.writtenAt = new Uint32Array(size);
    this.processes = warriors.map(() => 1);
    this.territory = warriors.map(() => 0);
    warriors.forEach(({ position, length }, seat) => {
      for (let cell = 0; cell < length; cell++) this.write((position + cell) % size, seat, 0);
    });
  }

  playThrough(last: number) {
    const { footage, processes } = this;
    const { marks, seats, writes } = footage.reel;
    const end = footage.stepsThrough(last);
    let { cycle } = this;
    let written = footage.writesThrough(cycle);
    for (let step = footage.stepsThrough(cycle); step < end; step++) {
      const mark = marks[step] ?? 0;
      const seat = seats[step] ?? 0;
      if (mark & OPENS_CYCLE) cycle++;
      if (mark & (SPLIT | DIED)) processes[seat] = (processes[seat] ?? 0) + (mark & DIED ? -1 : 1);
      for (let left = mark & WRITES; left; left--) this.write(writes[written++] ?? 0, seat, cycle);
    }
    this.cycle = last;
  }

  keyframe(): Keyframe {
    return {
      cycle: this.cycle,
      owner: this.owner.slice(),
      writtenAt: this.writtenAt.slice(),
      processes: [...this.processes],
      territory: [...this.territory],
    };
  }

  restore(keyframe: Keyframe) {
    this.cycle = keyframe.cycle;
    this.owner.set(keyframe.owner);
    this.writtenAt.set(keyframe.writtenAt);
    this.processes = [...keyframe.processes];
    this.territory = [...keyframe.territory];
  }

  heads(seat: number, limit: number): Uint16Array {
    return this.footage.upcoming(seat, this.cycle, Math.min(limit, this.processes[seat] ?? 0));
  }

  running(seat: number): Step | null {
    const steps = this.footage.steps(this.footage.lastTurn(seat, this.cycle));
    return steps.find((step) => step.seat === seat) ?? null;
  }

  log(limit: number): Step[] {
    const steps: Step[] = [];
    for (let cycle = this.cycle; cycle > 0 && steps.length < limit; cycle--)
      steps.unshift(...this.footage.steps(cycle));
    return steps.slice(Math.max(0, steps.length - limit));
  }

  private write(address: number, seat: number, cycle: number) {
    const { owner, territory } = this;
    const loser = (owner[address] ?? 0) - 1;
    this.writtenAt[address] = cycle;
    if (loser === seat) return;
    owner[address] = seat + 1;
    territory[seat] = (territory[seat] ?? 0) + 1;
    if (loser >= 0) territory[loser] = (territory[loser] ?? 0) - 1;
  }
}
