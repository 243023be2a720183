import { useCallback, useEffect, useEffectEvent, useState } from "react";

/** What a clock counts. */
export interface Pace {
  unit: string;
  /** In units a second. */
  speeds: readonly number[];
  /** Nothing starts slower than this. */
  easy: number;
  /** A long step. */
  leap: number;
}

const CYCLES: Pace = {
  unit: "Cycle",
  speeds: [1, 4, 15, 60, 250, 1000, 4000, 16_000, 64_000],
  easy: 15,
  leap: 100,
};
const LONGEST_SHOW_S = 30;
/** Text that changed with every frame could not be read. */
const READING_MS = 120;
/** A hidden tab gets no frames, and goes on from where it was. */
const LONGEST_FRAME_MS = 100;
/** Browsers limit how often a page may change its address, as `useRest` is there to do. */
const SETTLE_MS = 200;

export interface Playback {
  pace: Pace;
  length: number;
  cycle: number;
  /** The cycle for text to show: `cycle`, but while playing only a few times a second. */
  reading: number;
  playing: boolean;
  speed: number;
  /** Also pauses. */
  seek: (cycle: number) => void;
  step: (cycles: number) => void;
  toggle: () => void;
  setSpeed: (speed: number) => void;
}

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A clock from 0 to `length`. It starts by itself, unless given a cycle to wait at. */
export function usePlayback(length: number, waitAt?: number, pace = CYCLES): Playback {
  const { speeds, easy } = pace;
  const [clock, setClock] = useState(() =>
    waitAt === undefined && !prefersStill() ? at(0, length, true) : at(waitAt ?? length, length),
  );
  const [speed, setSpeed] = useState(
    () => speeds.find((one) => one >= easy && length / one <= LONGEST_SHOW_S) ?? speeds.at(-1)!,
  );
  const { playing, reading } = clock;
  const seek = useCallback((cycle: number) => setClock(at(cycle, length)), [length]);

  useEffect(() => {
    if (!playing) return;
    let last: number | undefined;
    let readAt = 0;
    let frame = requestAnimationFrame(function tick(now) {
      const passed = (speed * Math.min(LONGEST_FRAME_MS, now - (last ?? now))) / 1000;
      const read = now - readAt >= READING_MS;
      last = now;
      if (read) readAt = now;
      setClock((before) => {
        if (!before.playing) return before;
        const time = before.time + passed;
        if (time >= length) return at(length, length);
        return { time, reading: read ? Math.floor(time) : before.reading, playing: true };
      });
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, speed, length]);

  return {
    pace,
    length,
    cycle: Math.floor(clock.time),
    reading,
    playing,
    speed,
    seek,
    step: (cycles) => setClock(({ time }) => at(Math.floor(time) + cycles, length)),
    toggle: () =>
      setClock(({ time, playing }) => at(time < length || playing ? time : 0, length, !playing)),
    setSpeed,
  };
}

/** Tells where a clock has come to rest, or with null that it plays on. */
export function useRest({ playing, cycle }: Playback, onRest?: (cycle: number | null) => void) {
  const rest = useEffectEvent((at: number | null) => onRest?.(at));
  const restingAt = playing ? null : cycle;
  useEffect(() => {
    const timer = setTimeout(() => rest(restingAt), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [restingAt]);
}

function at(cycle: number, length: number, playing = false) {
  const time = Math.max(0, Math.min(length, cycle));
  return { time, reading: Math.floor(time), playing };
}
