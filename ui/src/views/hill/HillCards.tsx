import { Link } from "wouter";
import { api, type Schema } from "../../api/client";
import css from "./hill.module.css";

export function useHills(leaders: number) {
  return api.useQuery("get", "/api/hills", { params: { query: { leaders } } });
}

export function HillCards({ hills }: { hills: readonly Schema["ListedHill"][] }) {
  return (
    <div className={css.cards}>
      {hills.map((hill) => (
        <Link key={hill.name} href={`/hills/${hill.name}`} className={css.card}>
          <header>
            <h3>{hill.name}</h3>
            <span className="label">
              {hill.melee && "melee · "}
              {hill.ruleset !== hill.name && `${hill.ruleset} · `}
              {hill.residents}/{hill.size}
            </span>
          </header>
          {!hill.residents && <p className="dim">Empty. The first to enter is king.</p>}
          <ol>
            {hill.leaders?.map(({ warrior_id, rank, name, player, score }) => (
              <li key={warrior_id}>
                <span className="dim">{rank}</span>
                <span className={css.clipped}>
                  <bdi>{name}</bdi> <small className="dim">{player}</small>
                </span>
                <span>{score.toFixed(1)}</span>
                <ScoreBar score={score} />
              </li>
            ))}
          </ol>
        </Link>
      ))}
    </div>
  );
}

export function ScoreBar({ score }: { score: number }) {
  return (
    <span className={css.bar} aria-hidden>
      <i style={{ width: `${score}%` }} />
    </span>
  );
}
