import { useEffect, useEffectEvent, useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { whole } from "../parts/format";
import { Failure, Loading } from "../parts/states";
import { useFilm, type Film } from "./film";
import { FilmCore } from "./FilmCore";
import { prefersStill, usePlayback } from "./playback";
import { Seat } from "./seats";
import "./showcase.css";

interface Props {
  matchId: number;
  /** Taken modulo the match's rounds. */
  firstRound?: number;
  /** Called a moment after a round ends, or fails to load. If the match stays, its next plays. */
  onEnded?: () => void;
}

const LINGER_MS = 4000;

/** A match that plays by itself, round after round. */
export function Showcase(props: Props) {
  return <Rounds key={props.matchId} {...props} />;
}

function Rounds({ matchId, firstRound = 0, onEnded }: Props) {
  const [shown, setShown] = useState(firstRound);
  const { data: match } = api.useQuery(
    "get",
    "/api/matches/{match_id}",
    { params: { path: { match_id: matchId } } },
    // Only for the number of rounds, which the first round does without.
    { enabled: shown > 0, staleTime: Infinity },
  );
  const index = typeof match?.rounds === "number" ? shown % match.rounds : 0;
  const film = useFilm({ matchId, index });
  const next = () => {
    onEnded?.();
    setShown(shown + 1);
    if (film.error) void film.refetch();
  };
  return (
    <div className="showcase">
      {film.data && (match || !shown) ? (
        <Round
          key={shown}
          film={film.data}
          href={`/matches/${matchId}?round=${index}`}
          next={next}
        />
      ) : (
        <div className="showcase-empty">
          {film.error ? <Failure error={film.error} /> : <Loading />}
          {film.error && <Linger key={shown} then={next} />}
        </div>
      )}
    </div>
  );
}

function Round({ film, href, next }: { film: Film; href: string; next: () => void }) {
  const { cycle, playing, toggle } = usePlayback(film.cycles);
  const { processes } = film.seek(cycle);
  return (
    <>
      <FilmCore film={film} cycle={cycle} />
      <ul>
        {film.names.map((name, seat) => (
          <li key={seat}>
            <Seat seat={seat} name={name} />
            <span className="dim">
              {processes[seat] ? `${whole(processes[seat])} proc` : "dead"}
            </span>
          </li>
        ))}
      </ul>
      <p className="row">
        <button onClick={toggle}>{playing ? "Pause" : "Play"}</button>
        <Link href={href} className="button">
          Open the match
        </Link>
      </p>
      {cycle === film.cycles && <Linger then={next} />}
    </>
  );
}

function Linger({ then }: { then: () => void }) {
  const end = useEffectEvent(then);
  useEffect(() => {
    if (prefersStill()) return;
    let frame = 0;
    // A hidden tab gets no frame, and so fetches nothing until it is seen again.
    const timer = setTimeout(() => (frame = requestAnimationFrame(() => end())), LINGER_MS);
    return () => {
      clearTimeout(timer);
      cancelAnimationFrame(frame);
    };
  }, []);
  return null;
}
