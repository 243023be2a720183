import { memo, useMemo } from "react";
import { whole } from "./format";

export interface Series {
  name: string;
  colour: string;
  /** x and y, and for a band of uncertainty its low and high edge. */
  points: readonly (readonly [number, number, number?, number?])[];
}

interface Props {
  label: string;
  series: readonly Series[];
  /** Where to draw a vertical line. */
  cursor?: number;
  fromZero?: boolean;
  formatX?: (x: number) => string;
  formatY?: (y: number) => string;
  height?: string;
}

/** Only the first line is solid, and it is the widest, so that none hides one with equal values. */
const DASHES = ["7 5", "2 4", "14 5", "10 4 2 4", "2 9", "4 3", "18 4 2 4 2 4", "5 12", "2 3 2 9"];
const strokeOf = (index: number) =>
  index
    ? { strokeWidth: 2, strokeDasharray: DASHES[(index - 1) % DASHES.length] }
    : { strokeWidth: 2.5 };

/** The drawing stretches to any size, so the labels are set outside it. */
export function LineChart(props: Props) {
  const { label, series, cursor, fromZero, formatX = whole, formatY = whole, height } = props;
  const frame = useMemo(() => frameOf(series, fromZero), [series, fromZero]);
  return (
    <figure className="chart" style={{ height }}>
      <div className="chart-y">
        <span>{formatY(frame.top)}</span>
        <span>{formatY(frame.bottom)}</span>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
        <path className="chart-grid" d="M0 0H100M0 50H100M0 100H100" />
        <Lines series={series} frame={frame} />
        {cursor !== undefined && (
          <path className="chart-cursor" d={`M${frame.across(cursor)} 0V100`} />
        )}
      </svg>
      <div className="chart-x">
        <span>{formatX(frame.left)}</span>
        <span>{formatX(frame.right)}</span>
      </div>
    </figure>
  );
}

const Lines = memo(function Lines({ series, frame }: Pick<Props, "series"> & { frame: Frame }) {
  const at = (x: number, y: number) => `${frame.across(x).toFixed(2)},${frame.down(y).toFixed(2)}`;
  return series.map(({ name, colour, points }, index) => (
    <g key={index} color={colour}>
      <title>{name}</title>
      {points[0]?.[2] !== undefined && (
        <polygon
          points={[
            ...points.map(([x, y, low = y]) => at(x, low)),
            ...points.map(([x, y, , high = y]) => at(x, high)).reverse(),
          ].join(" ")}
        />
      )}
      <polyline points={points.map(([x, y]) => at(x, y)).join(" ")} {...strokeOf(index)} />
    </g>
  ));
});

export function Legend({ series }: { series: readonly Pick<Series, "name" | "colour">[] }) {
  return (
    <ul className="legend">
      {series.map(({ name, colour }, index) => (
        <li key={index}>
          <svg className="legend-line" aria-hidden>
            <line x2="100%" y1="50%" y2="50%" stroke={colour} {...strokeOf(index)} />
          </svg>
          <bdi className="name">{name}</bdi>
        </li>
      ))}
    </ul>
  );
}

type Frame = ReturnType<typeof frameOf>;

function frameOf(series: readonly Series[], fromZero = false) {
  const points = series.flatMap((one) => one.points);
  const [left, right] = extent(points.map(([x]) => x));
  const ys = points.flatMap(([, y, low = y, high = y]) => [low, high]);
  const [bottom, top] = extent(fromZero ? [0, ...ys] : ys);
  const across = (x: number) => (100 * (x - left)) / (right - left);
  const down = (y: number) => (100 * (top - y)) / (top - bottom);
  return { left, right, bottom, top, across, down };
}

/** Never empty, so that it can be divided by. */
function extent(values: number[]): [number, number] {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  return [low, high > low ? high : low + 1];
}
