import { Core } from "./core";
import { Footage } from "./footage";
import type { Reel } from "./reel";
import type { Film, Sample } from "./types";

const SAMPLES = 400;
const STEPS_BETWEEN_KEYFRAMES = 1 << 16;
const MAX_KEYFRAMES = 32;

/** Plays a round through once, for its history and for the keyframes that a seek starts from. */
export function develop(reel: Reel): Film {
  const { label } = reel;
  const { end, cycle: cycles } = label;
  const footage = new Footage(reel);
  const core = new Core(footage);
  const start = core.keyframe();
  const keyframes = [start];
  const gap = Math.max(STEPS_BETWEEN_KEYFRAMES, label.steps / MAX_KEYFRAMES);
  const history: Sample[] = [];
  const samples = Math.min(SAMPLES, cycles);
  for (let sample = 0; sample <= samples; sample++) {
    const cycle = Math.round((sample * cycles) / samples);
    core.playThrough(cycle);
    history.push({ cycle, processes: [...core.processes], territory: [...core.territory] });
    if (footage.stepsThrough(cycle) >= keyframes.length * gap) keyframes.push(core.keyframe());
  }
  const last = cycles.toLocaleString("en");
  return {
    coreSize: label.core_size,
    names: label.warriors.map(({ name }) => name),
    positions: label.warriors.map(({ position }) => position),
    cycles,
    winner: end?.winner ?? null,
    survivors: core.processes.flatMap((count, seat) => (count ? [seat] : [])),
    moments: label.moments,
    history,
    note: end ? null : `This round is too long to show whole. It goes on after cycle ${last}.`,
    seek(wanted) {
      const cycle = Math.max(0, Math.min(cycles, Math.floor(wanted) || 0));
      const nearest = keyframes.findLast((keyframe) => keyframe.cycle <= cycle) ?? start;
      if (cycle < core.cycle || nearest.cycle > core.cycle) core.restore(nearest);
      core.playThrough(cycle);
      return core;
    },
  };
}
