import { memo, use, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { PointerEvent, ReactNode } from "react";
import { SeatColours } from "../parts/colours";
import { whole } from "../parts/format";
import { grid, OUTER, ring, type Geometry, type Shape } from "./geometry";
import { Painter, type Picture } from "./painter";
import { letterOf, useColour } from "./seats";
import "./core.css";

/** A cell to point out: where a warrior runs, or with `fatal` where it died. */
export interface Mark {
  seat: number;
  address: number;
  fatal?: boolean;
  /** Marks where an order was aimed instead. */
  order?: "done" | "refused";
}

interface Props {
  /** Painted whenever it is a new object. */
  picture: Picture;
  label: string;
  shape?: Shape;
  marks?: readonly Mark[];
  /** What to say of the cell under the pointer, after its address. */
  describe?: (address: number) => ReactNode;
  /** Shown in the middle of a ring. */
  children?: ReactNode;
}

const LARGEST_SIDE = 2400;
/** The side of the drawing that lies over the canvas. */
const VIEW = 1000;
const REACH = 10;

export function Core({ picture, label, shape = "ring", marks = [], describe, children }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [side, setSide] = useState(0);
  const [pointed, setPointed] = useState(-1);
  const colours = use(SeatColours);
  const size = picture.owner.length;
  const geometry = useMemo(() => ({ ring, grid })[shape](size, side || 1), [shape, size, side]);
  const painter = useMemo(() => new Painter(size, geometry), [size, geometry]);

  useLayoutEffect(() => {
    const element = canvas.current!;
    const measure = () =>
      setSide(Math.min(LARGEST_SIDE, Math.round(element.clientWidth * devicePixelRatio)));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    // Zooming changes the pixel ratio, and may leave the element's size alone.
    addEventListener("resize", measure);
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, []);
  useLayoutEffect(
    () => painter.paint(canvas.current!.getContext("2d")!, picture, colours),
    [painter, picture, colours],
  );

  const point = ({ clientX, clientY, currentTarget }: PointerEvent) => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    setPointed(
      geometry.cellAt(((clientX - left) * side) / width, ((clientY - top) * side) / width),
    );
  };
  const named = describe && pointed >= 0 && pointed < size;
  return (
    <div className="core">
      <canvas
        ref={canvas}
        width={geometry.side}
        height={geometry.side}
        role="img"
        aria-label={label}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(-1)}
      />
      <svg viewBox={`0 0 ${VIEW} ${VIEW}`} aria-hidden>
        {shape === "ring" && <Dial size={size} />}
        {marks.map((mark, index) => (
          <g key={index} className="core-mark" transform={place(geometry, mark.address)}>
            <Sign {...mark} />
          </g>
        ))}
        {named && (
          <g className="core-mark" transform={place(geometry, pointed)}>
            <circle r={REACH} />
          </g>
        )}
      </svg>
      {shape === "ring" && <div className="core-hub">{children}</div>}
      {named && (
        <p className="core-cell">
          Cell {whole(pointed)}: {describe(pointed)}
        </p>
      )}
    </div>
  );
}

function Sign({ seat, fatal, order }: Mark) {
  const colour = useColour(seat);
  if (order)
    return (
      <path
        className={`core-order ${order}`}
        d={order === "done" ? "M0-9 9 0 0 9-9 0z" : "M-8-8 8 8M-8 8 8-8"}
        color={colour}
      />
    );
  return (
    <>
      {fatal ? <path d="M-12-12 12 12M-12 12 12-12" /> : <circle r={REACH} />}
      <rect x={REACH + 3} y={-REACH - 25} width={22} height={24} fill={colour} />
      <text x={REACH + 14} y={-REACH - 6}>
        {letterOf(seat)}
      </text>
    </>
  );
}

function place(geometry: Geometry, address: number) {
  const [x, y] = geometry.centre(address).map((at) => ((at * VIEW) / geometry.side).toFixed(1));
  return `translate(${x} ${y})`;
}

const Dial = memo(function Dial({ size }: { size: number }) {
  // These labels would stand on their heads.
  const isLow = (tick: number) => tick > 20 && tick < 60;
  const rim = -VIEW * OUTER - 6;
  return (
    <g className="core-dial" transform={`translate(${VIEW / 2} ${VIEW / 2})`}>
      {Array.from({ length: 80 }, (_, tick) => (
        <g key={tick} transform={`rotate(${tick * 4.5})`}>
          <path d={`M0 ${rim}v${tick % 10 ? -6 : -26}`} />
          {tick % 10 === 0 && (
            <text
              x={7}
              y={isLow(tick) ? 22 - rim : rim - 11}
              transform={isLow(tick) ? "scale(-1)" : undefined}
            >
              {Math.round((size * tick) / 80)}
            </text>
          )}
        </g>
      ))}
    </g>
  );
});
