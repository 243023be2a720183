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

/** The drawing stretches to any size, so the labels are set outside it. */
export function LineChart(props: Props) {
  const { label, series, cursor, fromZero, formatX = whole, formatY = whole, height } = props;
  const points = series.flatMap((one) => one.points);
  const [left, right] = extent(points.map(([x]) => x));
  const ys = points.flatMap(([, y, low = y, high = y]) => [low, high]);
  const [bottom, top] = extent(fromZero ? [0, ...ys] : ys);
  const across = (x: number) => (100 * (x - left)) / (right - left);
  const at = (x: number, y: number) =>
    `${across(x).toFixed(2)},${((100 * (top - y)) / (top - bottom)).toFixed(2)}`;
  return (
    <figure className="chart" style={{ height }}>
      <div className="chart-y">
        <span>{formatY(top)}</span>
        <span>{formatY(bottom)}</span>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
        <path className="chart-grid" d="M0 0H100M0 50H100M0 100H100" />
        {series.map(({ name, colour, points }, index) => (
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
            <polyline points={points.map(([x, y]) => at(x, y)).join(" ")} />
          </g>
        ))}
        {cursor !== undefined && <path className="chart-cursor" d={`M${across(cursor)} 0V100`} />}
      </svg>
      <div className="chart-x">
        <span>{formatX(left)}</span>
        <span>{formatX(right)}</span>
      </div>
    </figure>
  );
}

export function Legend({ series }: { series: readonly Pick<Series, "name" | "colour">[] }) {
  return (
    <ul className="legend">
      {series.map(({ name, colour }, index) => (
        <li key={index}>
          <i className="swatch" style={{ color: colour }} />
          <bdi className="name">{name}</bdi>
        </li>
      ))}
    </ul>
  );
}

/** Never empty, so that it can be divided by. */
function extent(values: number[]): [number, number] {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  return [low, high > low ? high : low + 1];
}
