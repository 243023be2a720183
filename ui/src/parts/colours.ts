import { createContext } from "react";

/** By seat. After Okabe and Ito, so that they differ for colour-blind eyes too. */
export const WARRIOR_COLOURS = [
  "#ff4136",
  "#56b4e9",
  "#f0e442",
  "#00b383",
  "#f2f2f2",
  "#cc79a7",
  "#e69f00",
  "#3d6bff",
  "#8d8d96",
  "#a6f0d0",
] as const;

/** By a match's seat, the number of its colour, where that is not the seat's own. */
export const SeatColours = createContext<readonly number[]>([]);

export function colourOf(seat: number): string {
  return WARRIOR_COLOURS[seat % WARRIOR_COLOURS.length]!;
}
