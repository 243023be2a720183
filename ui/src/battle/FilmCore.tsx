import { useMemo } from "react";
import { whole } from "../parts/format";
import { Core, type Mark } from "./Core";
import type { Film } from "./film";
import type { Shape } from "./geometry";
import { isOver } from "./reading";
import { Badge, Seat } from "./seats";

/** A film's core at a cycle, with the cycle or the result in the middle. */
export function FilmCore({ film, cycle, shape }: { film: Film; cycle: number; shape?: Shape }) {
  const { picture, marks } = useMemo(() => {
    const state = film.seek(cycle);
    const heads = state.processes.map((count, seat) => state.heads(seat, count));
    const marks = heads.flatMap((addresses, seat): Mark[] => {
      if (addresses.length) return [{ seat, address: addresses[0]! }];
      const death = film.moments.find((one) => one.kind === "death" && one.seat === seat);
      return death && death.cycle <= cycle ? [{ seat, address: death.address, fatal: true }] : [];
    });
    return { picture: { cycle, owner: state.owner, writtenAt: state.writtenAt, heads }, marks };
  }, [film, cycle]);

  const describe = (address: number) => {
    const seat = picture.owner[address]! - 1;
    const when = picture.writtenAt[address]!;
    if (seat < 0) return "untouched";
    return (
      <>
        <Seat seat={seat} name={film.names[seat]} />{" "}
        {when ? `wrote it at cycle ${whole(when)}` : "was loaded here"}
      </>
    );
  };
  const label = `The core, of ${whole(film.coreSize)} cells`;
  return (
    <Core picture={picture} marks={marks} shape={shape} label={label} describe={describe}>
      {!isOver(film, cycle) ? (
        <>
          <span className="label">Cycle</span>
          <strong>{whole(cycle)}</strong>
          <span className="dim">of {whole(film.cycles)}</span>
        </>
      ) : (
        <>
          {film.winner === null ? (
            <span>
              {film.survivors.map((seat) => (
                <Badge key={seat} seat={seat} />
              ))}
            </span>
          ) : (
            <Seat seat={film.winner} name={film.names[film.winner]} />
          )}
          <strong>{film.winner === null ? "TIE" : "WINS"}</strong>
          <span className="dim">at cycle {whole(cycle)}</span>
        </>
      )}
    </Core>
  );
}
