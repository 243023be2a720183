import { useQueries, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { Choices } from "../../parts/Choices";
import { Panel } from "../../parts/layout";
import { Failure, Loaded } from "../../parts/states";
import { useParam } from "../../parts/useParam";
import { tournamentQuery, type Game, type Tournament } from "./model";
import css from "./tournament.module.css";

const LAST_STAGES = ["Final", "Semi-finals", "Quarter-finals"];

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** Games come in the order of the bracket: each two feed one of the next stage. */
export function Bracket({ tournament }: { tournament: Tournament }) {
  const played = useQueries({
    queries: upTo(tournament.stage ?? 0).map((stage) => tournamentQuery(tournament.id, stage)),
  });
  const stages = tournament.stages ?? 0;
  const failed = played.find(({ data, error }) => error && !data);
  return (
    <Panel
      title="Bracket"
      aside={<span className="label">Rounds won · if level, the earlier in the draw goes on</span>}
    >
      <Failure error={failed?.error} retry={failed?.refetch} />
      <div className={`scrolls ${css.bracket}`}>
        {upTo(stages).map((stage) => (
          <section key={stage}>
            <h3>{LAST_STAGES[stages - stage] ?? `Stage ${stage}`}</h3>
            <ol>
              {upTo(2 ** (stages - stage)).map((slot) => (
                <li key={slot}>
                  <Card tournament={tournament} game={played[stage - 1]?.data?.games?.[slot - 1]} />
                </li>
              ))}
            </ol>
          </section>
        ))}
      </div>
    </Panel>
  );
}

export function Stage({ tournament, latest }: { tournament: Tournament; latest: number }) {
  const [asked, ask] = useParam("stage");
  const stage = upTo(latest).find((one) => one === Number(asked)) ?? latest;
  const query = useQuery(tournamentQuery(tournament.id, stage));
  return (
    <Panel
      title={`Stage ${stage}`}
      aside={
        <Choices
          label="Stage"
          options={upTo(latest)}
          chosen={stage}
          choose={(one) => ask(String(one))}
        />
      }
    >
      <Loaded query={query}>
        {({ games }) => (
          <div className={css.games}>
            {games?.map((game, index) => (
              <Card key={index} tournament={tournament} game={game} />
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

/** With no game, a place that is yet to be filled. */
function Card({ tournament, game }: { tournament: Tournament; game?: Game }) {
  const sides = [0, 1].map((seat) => {
    const place = tournament.standings.find((one) => one.warrior_id === game?.warrior_ids[seat]);
    const won = place && place.warrior_id === game?.winner_id;
    return (
      <span key={seat} className={won ? css.won : undefined}>
        <span title={place && `${place.name} (${place.player})`}>
          <bdi>{place?.name ?? (game ? "bye" : "—")}</bdi>
        </span>
        {game?.wins?.[seat] ?? (seat === 0 && game?.status)}
      </span>
    );
  });
  return game?.match_id ? (
    <Link href={`/matches/${game.match_id}`} className={css.game}>
      {sides}
    </Link>
  ) : (
    <div className={css.game}>{sides}</div>
  );
}
