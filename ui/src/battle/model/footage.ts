import { DIED, OPENS_CYCLE, SPLIT, WRITES, type Reel } from "./reel";
import type { Step } from "./types";

/** A reel from the start of a round, indexed by cycle and by warrior. */
export class Footage {
  readonly reel: Reel;
  /** For each cycle from 0, how many steps and writes there have been by its end. */
  private readonly stepsBy: Uint32Array;
  private readonly writesBy: Uint32Array;
  /** By seat, how many cycles it ran in: a living warrior runs in every one. */
  private readonly turns: number[];
  /** By seat, each address that it ran and then those left waiting. Any queue is a slice of it. */
  private readonly lanes: Uint16Array[];

  constructor(reel: Reel) {
    const { label, marks, seats, pcs, queues } = reel;
    this.reel = reel;
    this.stepsBy = new Uint32Array(label.cycle + 1).fill(label.steps);
    this.writesBy = new Uint32Array(label.cycle + 1).fill(label.writes);
    const turns = new Uint32Array(queues.length);
    for (let step = 0, cycle = 0, written = 0; step < label.steps; step++) {
      const mark = marks[step] ?? 0;
      const seat = seats[step] ?? 0;
      if (mark & OPENS_CYCLE) {
        this.stepsBy[cycle] = step;
        this.writesBy[cycle++] = written;
      }
      written += mark & WRITES;
      turns[seat] = cycle;
    }
    this.turns = [...turns];
    this.lanes = queues.map((queue, seat) => {
      const lane = new Uint16Array((turns[seat] ?? 0) + queue.length);
      lane.set(queue, turns[seat]);
      return lane;
    });
    for (let step = 0, cycle = -1; step < label.steps; step++) {
      if ((marks[step] ?? 0) & OPENS_CYCLE) cycle++;
      const lane = this.lanes[seats[step] ?? 0];
      if (lane) lane[cycle] = pcs[step] ?? 0;
    }
  }

  stepsThrough(cycle: number): number {
    return this.stepsBy[cycle] ?? 0;
  }

  writesThrough(cycle: number): number {
    return this.writesBy[cycle] ?? 0;
  }

  /** The last cycle, up to `cycle`, in which a warrior ran. */
  lastTurn(seat: number, cycle: number): number {
    return Math.min(cycle, this.turns[seat] ?? 0);
  }

  /** The next `count` addresses that a warrior runs after `cycle`. */
  upcoming(seat: number, cycle: number, count: number): Uint16Array {
    const ran = this.lastTurn(seat, cycle);
    return this.lanes[seat]?.subarray(ran, ran + count) ?? new Uint16Array();
  }

  steps(cycle: number): Step[] {
    const { label, marks, seats, pcs, offsets, writes } = this.reel;
    const steps: Step[] = [];
    let written = this.writesThrough(cycle - 1);
    for (let step = this.stepsThrough(cycle - 1); step < this.stepsThrough(cycle); step++) {
      const mark = marks[step] ?? 0;
      const seat = seats[step] ?? 0;
      steps.push({
        cycle,
        seat,
        pc: pcs[step] ?? 0,
        line: label.warriors[seat]?.lines[(offsets[step] ?? 0) - 1] ?? null,
        wrote: [...writes.subarray(written, (written += mark & WRITES))],
        effect: mark & DIED ? "died" : mark & SPLIT ? "split" : "ran",
      });
    }
    return steps;
  }
}
