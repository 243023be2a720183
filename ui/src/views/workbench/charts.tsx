import { whole } from "../../parts/format";

export const signed = (value: number) => `${value > 0 ? "+" : ""}${value.toFixed(1)}`;

interface EstimateProps {
  label: string;
  value: number;
  /** Absent if the value is exact. */
  interval?: readonly number[] | null;
  /** From left to right; the first and the last are the ends of the scale. */
  ticks: readonly number[];
  format: (value: number) => string;
}

/** A measured value on a scale, inside its 95% interval. */
export function Estimate({ label, value, interval, ticks, format }: EstimateProps) {
  const [low = value, high = value] = interval ?? [];
  const at = (x: number) => (100 * (x - ticks[0]!)) / (ticks.at(-1)! - ticks[0]!);
  return (
    <figure className="wb-estimate" aria-label={label}>
      <figcaption>
        <b>{format(value)}</b>
        <span>
          {label}
          <span className="wb-aside">
            {low === high ? "exact" : `95% interval ${format(low)} to ${format(high)}`}
          </span>
        </span>
      </figcaption>
      <div className="wb-scale" aria-hidden>
        {ticks.map((tick) => (
          <span key={tick} style={{ left: `${at(tick)}%` }}>
            {tick}
          </span>
        ))}
        <i style={{ left: `${at(low)}%`, width: `${at(high) - at(low)}%` }} />
        <b style={{ left: `${at(value)}%` }} />
      </div>
    </figure>
  );
}

type Results = Record<"wins" | "ties" | "losses", number>;

export function ResultBar({ wins, ties, losses }: Results) {
  return (
    <span className="wb-bar" role="img" aria-label={`${wins} won, ${ties} tied, ${losses} lost`}>
      <i className="win" style={{ flexGrow: wins }} />
      <i className="tie" style={{ flexGrow: ties }} />
      <i className="loss" style={{ flexGrow: losses }} />
    </span>
  );
}

export function ResultKey({ wins, ties, losses }: Results) {
  return (
    <ul className="legend wb-key">
      <li>
        <i className="swatch win" />
        {whole(wins)} won
      </li>
      <li>
        <i className="swatch tie" />
        {whole(ties)} tied
      </li>
      <li>
        <i className="swatch loss" />
        {whole(losses)} lost
      </li>
    </ul>
  );
}
