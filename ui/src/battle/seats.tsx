import { use } from "react";
import { colourOf, SeatColours } from "../parts/colours";
import "./core.css";

/** Goes wherever a seat's colour does, for those who cannot tell the colours apart. */
export const letterOf = (seat: number) => String.fromCharCode(65 + seat);

export function useColour(seat: number) {
  return colourOf(use(SeatColours)[seat] ?? seat);
}

export function Badge({ seat }: { seat: number }) {
  return (
    <b className="seat-badge" style={{ background: useColour(seat) }}>
      {letterOf(seat)}
    </b>
  );
}

export function Seat({ seat, name }: { seat: number; name: string | undefined }) {
  return (
    <span className="seat" title={name}>
      <Badge seat={seat} />
      <bdi className="name">{name}</bdi>
    </span>
  );
}
