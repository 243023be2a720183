/** Where each cell of a core lies on a square of `side` device pixels. */
export interface Geometry {
  side: number;
  /** About how wide a cell is. */
  pitch: number;
  /** The cell at a point, or -1. */
  cellAt(x: number, y: number): number;
  /** How much of the pixel at a point its cell fills, from 0 to 1. The rest parts the cells. */
  coverage(x: number, y: number): number;
  centre(cell: number): [number, number];
}

export type Shape = "ring" | "grid";

/** The ring's radii, as parts of the side. The dial lies outside. */
export const INNER = 0.235;
export const OUTER = 0.462;
const TURN = 2 * Math.PI;

/** Addresses run outwards along a spoke, and the spokes run clockwise from the top. */
export function ring(size: number, side: number): Geometry {
  const [middle, inner, outer] = [side / 2, side * INNER, side * OUTER];
  const lanes = evenLanes(size, Math.sqrt((size * (OUTER - INNER)) / (Math.PI * (OUTER + INNER))));
  const spokes = Math.ceil(size / lanes);
  const pitch = (outer - inner) / lanes;
  // Gaps between tiny cells would only make moiré.
  const gap = pitch < 3.5 ? 0 : Math.max(1, pitch / 8);
  const radiusAt = (x: number, y: number) => Math.sqrt((x - middle) ** 2 + (y - middle) ** 2);
  const spokeAt = (x: number, y: number) =>
    (Math.atan2(middle - x, y - middle) / TURN + 0.5) * spokes;
  const inside = (part: number, width: number) =>
    Math.max(0, Math.min(1, Math.min(part, 1 - part) * width - gap / 2 + 0.5));
  return {
    side,
    pitch,
    cellAt(x, y) {
      const lane = Math.floor((radiusAt(x, y) - inner) / pitch);
      if (lane < 0 || lane >= lanes) return -1;
      const cell = (Math.floor(spokeAt(x, y)) % spokes) * lanes + lane;
      return cell < size ? cell : -1;
    },
    coverage(x, y) {
      const radius = radiusAt(x, y);
      if (!gap) return Math.min(1, radius - inner, outer - radius);
      const along = inside(((radius - inner) / pitch) % 1, pitch);
      return along * inside(spokeAt(x, y) % 1, (TURN * radius) / spokes);
    },
    centre(cell) {
      const radius = inner + ((cell % lanes) + 0.5) * pitch;
      const angle = (TURN * (Math.floor(cell / lanes) + 0.5)) / spokes;
      return [middle + radius * Math.sin(angle), middle - radius * Math.cos(angle)];
    },
  };
}

/** Rows of cells that are each a whole number of pixels. */
export function grid(size: number, side: number): Geometry {
  const pitch = Math.max(1, Math.floor(side / Math.ceil(Math.sqrt(size))));
  const columns = Math.floor(side / pitch);
  const left = Math.floor((side - columns * pitch) / 2);
  const top = Math.max(0, Math.floor((side - Math.ceil(size / columns) * pitch) / 2));
  const filled = pitch - (pitch < 4 ? 0 : Math.ceil(pitch / 10));
  return {
    side,
    pitch,
    cellAt(x, y) {
      const column = Math.floor((x - left) / pitch);
      const cell = Math.floor((y - top) / pitch) * columns + column;
      return column >= 0 && column < columns && cell >= 0 && cell < size ? cell : -1;
    },
    coverage: (x, y) => Number((x - left) % pitch < filled && (y - top) % pitch < filled),
    centre: (cell) => [
      left + (cell % columns) * pitch + filled / 2,
      top + Math.floor(cell / columns) * pitch + filled / 2,
    ],
  };
}

/** Near `ideal`, and if possible a divisor of `size`, so that the ring closes with no notch. */
function evenLanes(size: number, ideal: number): number {
  const nearest = Math.max(1, Math.round(ideal));
  for (let away = 0; away <= nearest / 3; away++)
    for (const lanes of [nearest - away, nearest + away]) if (size % lanes === 0) return lanes;
  return nearest;
}
