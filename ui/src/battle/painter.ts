import { WARRIOR_COLOURS } from "../parts/colours";
import type { Geometry } from "./geometry";

/** A core at one moment. The arrays have an entry for each cell. */
export interface Picture {
  cycle: number;
  /** 1 more than the seat that last wrote the cell, or 0. */
  owner: ArrayLike<number>;
  writtenAt: ArrayLike<number>;
  /** By seat, the addresses of its processes. */
  heads: readonly ArrayLike<number>[];
  /** A cell with 0 here is in fog. */
  visible?: ArrayLike<number>;
}

/** Each owner has a row of shades: from a write just made to an old one, and last a process. */
const AGES = 24;
const ROW = AGES + 1;
/** In the row of nobody's cells. Amid fog, those in view are drawn lighter. */
const FOG = 1;
const CLEARING = 2;
const PALETTE = palette();

/** Knows the pixels of each cell, and repaints only the cells whose shade has changed. */
export class Painter {
  private readonly image: ImageData;
  private readonly pixels: Uint32Array;
  /** The pixels of a cell are those in `order` from `starts[cell]` to `starts[cell + 1]`. */
  private readonly starts: Uint32Array;
  private readonly order: Uint32Array;
  private readonly shadeOfAge: Uint8Array;
  private readonly shown: Int16Array;
  private readonly wanted: Int16Array;

  constructor(size: number, geometry: Geometry) {
    const { side } = geometry;
    this.image = new ImageData(side, side);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.shown = new Int16Array(size).fill(-1);
    this.wanted = new Int16Array(size);
    this.shadeOfAge = new Uint8Array(size).map((_, age) => (AGES - 1) * Math.sqrt(age / size));

    const cells = new Int32Array(side * side).fill(-1);
    const ends = new Uint32Array(size + 1);
    for (let y = 0.5, pixel = 0; y < side; y++)
      for (let x = 0.5; x < side; x++, pixel++) {
        const cell = geometry.cellAt(x, y);
        const alpha = cell < 0 ? 0 : Math.round(255 * geometry.coverage(x, y));
        if (!alpha) continue;
        this.pixels[pixel] = alpha << 24;
        cells[pixel] = cell;
        ends[cell]!++;
      }
    for (let cell = 1; cell <= size; cell++) ends[cell]! += ends[cell - 1]!;
    this.order = new Uint32Array(ends[size]!);
    for (let pixel = cells.length - 1; pixel >= 0; pixel--)
      if (cells[pixel]! >= 0) this.order[--ends[cells[pixel]!]!] = pixel;
    this.starts = ends;
  }

  paint(context: CanvasRenderingContext2D, picture: Picture, colours: readonly number[]) {
    const { pixels, starts, order, shown, wanted } = this;
    this.shade(picture, colours);
    for (let cell = 0; cell < wanted.length; cell++) {
      if (wanted[cell] === shown[cell]) continue;
      const colour = PALETTE[(shown[cell] = wanted[cell]!)]!;
      for (let at = starts[cell]!, end = starts[cell + 1]!; at < end; at++)
        pixels[order[at]!] = (pixels[order[at]!]! & 0xff000000) | colour;
    }
    context.putImageData(this.image, 0, 0);
  }

  private shade({ cycle, owner, writtenAt, heads, visible }: Picture, colours: readonly number[]) {
    const { wanted, shadeOfAge } = this;
    const rowOf = (seat: number) => ((colours[seat] ?? seat) + 1) * ROW;
    for (let cell = 0; cell < wanted.length; cell++) {
      const age = cycle - writtenAt[cell]!;
      const shade = age < shadeOfAge.length ? shadeOfAge[age]! : AGES - 1;
      wanted[cell] = owner[cell] ? rowOf(owner[cell]! - 1) + shade : 0;
    }
    heads.forEach((addresses, seat) => {
      for (let at = 0; at < addresses.length; at++) wanted[addresses[at]!] = rowOf(seat) + AGES;
    });
    if (visible)
      for (let cell = 0; cell < wanted.length; cell++)
        wanted[cell] = visible[cell] ? wanted[cell]! || CLEARING : FOG;
  }
}

function palette(): Int32Array {
  const colours = new Int32Array((WARRIOR_COLOURS.length + 1) * ROW);
  colours[0] = blend("#1f1f26", 1, 0);
  colours[FOG] = blend("#131318", 1, 0);
  colours[CLEARING] = blend("#3a3a44", 1, 0);
  WARRIOR_COLOURS.forEach((colour, seat) => {
    const row = (seat + 1) * ROW;
    for (let age = 0; age < AGES; age++) {
      const light = Math.min(1, 1.12 - (0.62 * age) / (AGES - 1));
      colours[row + age] = blend(colour, light, Math.max(0, 0.45 - age / 8));
    }
    colours[row + AGES] = blend(colour, 1, 0.68);
  });
  return colours;
}

/** A colour dimmed to `light` and then mixed with `white`, in the byte order of a pixel. */
function blend(hex: string, light: number, white: number): number {
  const channel = (at: number) =>
    Math.round(parseInt(hex.slice(at, at + 2), 16) * light * (1 - white) + 255 * white);
  return channel(1) | (channel(3) << 8) | (channel(5) << 16);
}
