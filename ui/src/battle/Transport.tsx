import type { ReactNode } from "react";
import { whole } from "../parts/format";
import type { Playback } from "./playback";
import { useKeys } from "./useKeys";
import "./transport.css";

/** A moment to jump to. With no cycle, it did not happen. */
export interface Jump {
  label: string;
  key: string;
  cycle: number | undefined;
}

interface Props {
  playback: Playback;
  /** The number by which the clock's 0 is known. */
  first?: number;
  jumps?: readonly Jump[];
  /** More controls, at the end of the row. */
  children?: ReactNode;
}

export function Transport({ playback, first = 0, jumps = [], children }: Props) {
  const { length, cycle, playing, speed, seek, step, toggle, setSpeed } = playback;
  const { unit, speeds, leap } = playback.pace;
  const shift = (by: number) => () => setSpeed(speeds[speeds.indexOf(speed) + by] ?? speed);
  const jump = ({ cycle }: Jump) => cycle !== undefined && seek(cycle);
  useKeys({
    " ": toggle,
    k: toggle,
    ArrowLeft: ({ shiftKey }) => step(shiftKey ? -leap : -1),
    ArrowRight: ({ shiftKey }) => step(shiftKey ? leap : 1),
    Home: () => seek(0),
    End: () => seek(length),
    "-": shift(-1),
    "+": shift(1),
    "=": shift(1),
    ...Object.fromEntries(jumps.map((one) => [one.key, () => jump(one)])),
  });
  return (
    <div className="transport" role="group" aria-label="Playback">
      <div className="transport-track">
        <input
          type="range"
          aria-label={unit}
          min={first}
          max={first + length}
          value={first + cycle}
          onChange={({ target }) => seek(target.valueAsNumber - first)}
        />
        {jumps.map(
          ({ key, cycle }) =>
            cycle !== undefined && (
              <i key={key} aria-hidden style={{ left: `${(100 * cycle) / (length || 1)}%` }}>
                {key}
              </i>
            ),
        )}
      </div>
      <div className="transport-buttons">
        <Icon label="Rewind" keys="Home" path="M1 1h2v10H1zM11 1v10L4 6z" act={() => seek(0)} />
        <Icon
          label="Step back"
          keys="←"
          path="M8 1 3 6l5 5 1.4-1.4L5.8 6l3.6-3.6z"
          act={() => step(-1)}
        />
        <button className="primary transport-play" title="Space" onClick={toggle}>
          {playing ? "Pause" : cycle < length ? "Play" : "Replay"}
        </button>
        <Icon
          label="Step"
          keys="→"
          path="m4 1 5 5-5 5-1.4-1.4L6.2 6 2.6 2.4z"
          act={() => step(1)}
        />
        <Icon label="End" keys="End" path="M9 1h2v10H9zM1 1v10l7-5z" act={() => seek(length)} />
        <select
          aria-label={`Speed, in ${unit.toLowerCase()}s a second`}
          value={speed}
          onChange={({ target }) => setSpeed(Number(target.value))}
        >
          {speeds.map((one) => (
            <option key={one} value={one}>
              {whole(one)}/s
            </option>
          ))}
        </select>
        {jumps.map((one) => (
          <button
            key={one.key}
            title={one.key.toUpperCase()}
            disabled={one.cycle === undefined}
            onClick={() => jump(one)}
          >
            {one.label}
          </button>
        ))}
        {children}
      </div>
    </div>
  );
}

function Icon(props: { label: string; keys: string; path: string; act: () => void }) {
  const { label, keys, path, act } = props;
  return (
    <button aria-label={label} title={`${label} (${keys})`} onClick={act}>
      <svg viewBox="0 0 12 12" aria-hidden>
        <path d={path} />
      </svg>
    </button>
  );
}
