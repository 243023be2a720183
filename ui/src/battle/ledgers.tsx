import { memo } from "react";
import { whole } from "../parts/format";
import { Panel } from "../parts/layout";
import { Table } from "../parts/Table";
import type { Film, Moment, Step } from "./film";
import type { Reading } from "./reading";
import { Badge, Seat } from "./seats";

interface Props {
  film: Film;
  reading: Reading;
}

export const Processes = memo(function Processes({ film, reading }: Props) {
  return (
    <Panel title="Process table" className="ledger">
      <Table
        rows={reading.seats}
        rowKey={(_, seat) => seat}
        empty="No warriors."
        columns={[
          { title: "Warrior", cell: (_, seat) => <Seat seat={seat} name={film.names[seat]} /> },
          { title: "Count", className: "number", cell: ({ processes }) => whole(processes) },
          {
            title: "Next to run",
            className: "grow",
            cell: ({ queue, processes }) =>
              queue.join(" ") + (processes > queue.length ? " …" : "") || "–",
          },
        ]}
      />
      <div className="ledger-steps">
        <Table
          rows={reading.log}
          rowKey={(_, index) => index}
          empty="Loaded: nothing has run yet."
          columns={[
            { title: "Cycle", className: "number", cell: ({ cycle }) => whole(cycle) },
            { title: "By", cell: ({ seat }) => <Badge seat={seat} /> },
            { title: "Cell", className: "number", cell: ({ pc }) => pc },
            { title: "Line", className: "number", cell: ({ line }) => line ?? "–" },
            { title: "Last steps", className: "grow", cell: deed },
          ]}
        />
      </div>
    </Panel>
  );
});

function deed({ effect, wrote }: Step): string {
  const deeds = [effect !== "ran" && effect, wrote.length && `wrote ${wrote.join(", ")}`];
  return deeds.filter(Boolean).join(", ") || "ran";
}

/** The round's turning points. Those still to come are dimmed. */
export const Log = memo(function Log(props: Props & { seek: (cycle: number) => void }) {
  const { film, reading, seek } = props;
  const named = (seat: number) => <Seat seat={seat} name={film.names[seat]} />;
  const tell = ({ kind, seat, by, address }: Moment) => {
    const other = by === null ? "nobody" : named(by);
    if (kind === "death")
      return (
        <>
          {named(seat)} loses its last process, at cell {address}
        </>
      );
    if (kind === "contact")
      return (
        <>
          {named(seat)} first touches a cell that {other} wrote: {address}
        </>
      );
    return (
      <>
        {other} writes cell {address}, which will kill {by === seat ? "it" : named(seat)}
      </>
    );
  };
  const result = film.winner === null ? "The round is a tie" : <>{named(film.winner)} wins</>;
  const entries = [
    ...film.positions.map((address, seat) => ({
      cycle: 0,
      text: (
        <>
          {named(seat)} is loaded at cell {address}
        </>
      ),
    })),
    ...film.moments.map((moment) => ({ cycle: moment.cycle, text: tell(moment) })),
    { cycle: film.cycles, text: film.note ?? result },
  ];
  return (
    <Panel title="Battle log">
      <ol className="battle-log">
        {entries.map(({ cycle, text }, index) => (
          <li key={index} className={cycle > reading.cycle ? "to-come" : undefined}>
            <button aria-label={`Go to cycle ${cycle}`} onClick={() => seek(cycle)}>
              {whole(cycle)}
            </button>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
});
