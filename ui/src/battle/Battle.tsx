import { useMemo, type CSSProperties, type ReactNode } from "react";
import { refusalOf } from "../api/client";
import { whole } from "../parts/format";
import { Failure, Loading } from "../parts/states";
import { useParam } from "../parts/useParam";
import { Charts } from "./Charts";
import { useFilm, type Film, type RoundSource } from "./film";
import { FilmCore } from "./FilmCore";
import { Log, Processes } from "./ledgers";
import { usePlayback, useRest } from "./playback";
import { isOver, read } from "./reading";
import { Transport, type Jump } from "./Transport";
import { useKeys } from "./useKeys";
import { WarriorPanel } from "./WarriorPanel";
import "./battle.css";

interface Props {
  source: RoundSource;
  /** Each seat's text, where known. */
  sources?: readonly (string | null | undefined)[];
  /** Opens paused at this cycle. */
  startAt?: number;
  /** Called with the cycle at which it has come to rest, or with null when it plays on. */
  onRest?: (cycle: number | null) => void;
  /** Shown under the controls. */
  children?: ReactNode;
}

/** The full player, for one round. */
export function Battle({ source, ...props }: Props) {
  const { data, error, refetch } = useFilm(source);
  if (data) return <Player key={JSON.stringify(source)} film={data} {...props} />;
  if (error) return <Failure error={error} retry={refusalOf(error) ? undefined : refetch} />;
  return (
    <div className="battle-loading">
      <Loading>Loading the round</Loading>
    </div>
  );
}

function Player(props: Omit<Props, "source"> & { film: Film }) {
  const { film, sources, startAt, onRest, children } = props;
  const playback = usePlayback(film.cycles, startAt);
  const { cycle, playing, seek } = playback;
  const reading = useMemo(() => read(film, playback.reading), [film, playback.reading]);
  const [shape, setShape] = useParam("core", "ring");
  const isGrid = shape === "grid";
  const reshape = () => setShape(isGrid ? "ring" : "grid");
  useKeys({ g: reshape });

  useRest(playback, onRest);

  const left = Math.ceil(film.names.length / 2);
  const side = (isLeft: boolean) => (
    <div className="battle-side">
      {film.names.map(
        (_, seat) =>
          seat < left === isLeft && (
            <WarriorPanel
              key={seat}
              film={film}
              seat={seat}
              reading={reading}
              text={sources?.[seat]}
            />
          ),
      )}
    </div>
  );
  return (
    <div className="battle">
      <div
        className={`battle-stage ${film.names.length > 2 ? "melee" : ""}`}
        style={{ "--stacked": left } as CSSProperties}
      >
        <div className="battle-centre">
          <FilmCore film={film} cycle={cycle} shape={isGrid ? "grid" : "ring"} />
          <Transport playback={playback} jumps={jumpsOf(film)}>
            <button title="G" aria-pressed={isGrid} onClick={reshape}>
              Grid
            </button>
          </Transport>
          <div className="row battle-foot">
            {children}
            <p className="battle-status" role="status" aria-live={playing ? "off" : "polite"}>
              Cycle {whole(reading.cycle)} of {whole(film.cycles)}
              {isOver(film, reading.cycle) && <Result film={film} />}
            </p>
          </div>
          {film.note && <p className="battle-status">{film.note}</p>}
        </div>
        {side(true)}
        {side(false)}
      </div>
      <Charts film={film} cycle={reading.cycle} />
      <div className="columns">
        <Processes film={film} reading={reading} />
        <Log film={film} reading={reading} seek={seek} />
      </div>
      <p className="dim optional battle-keys">
        <kbd>Space</kbd> play <kbd>←</kbd> <kbd>→</kbd> step, by 100 with <kbd>Shift</kbd>{" "}
        <kbd>Home</kbd> rewind <kbd>End</kbd> result <kbd>-</kbd> <kbd>+</kbd> speed <kbd>C</kbd>{" "}
        contact <kbd>F</kbd> fatal write <kbd>G</kbd> grid
      </p>
    </div>
  );
}

function Result({ film: { winner, names, survivors } }: { film: Film }) {
  if (winner === null) return <b>: a tie, with {survivors.length} alive</b>;
  return (
    <b>
      : <bdi>{names[winner]}</bdi> wins
    </b>
  );
}

function jumpsOf({ moments }: Film): Jump[] {
  const contact = moments.find(({ kind }) => kind === "contact");
  const last = moments.findLast(({ kind }) => kind === "death");
  const fatal = moments.find(({ kind, seat }) => kind === "fatal_write" && seat === last?.seat);
  return [
    { label: "Contact", key: "c", cycle: contact?.cycle },
    { label: "Fatal write", key: "f", cycle: fatal?.cycle },
  ];
}
