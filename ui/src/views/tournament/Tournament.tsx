import { useQuery } from "@tanstack/react-query";
import { useParams } from "wouter";
import { Facts, Page } from "../../parts/layout";
import { PlayerLink, WarriorLink } from "../../parts/links";
import { Loaded } from "../../parts/states";
import { Bracket, Stage } from "./Games";
import { FORMATS, progress, tournamentQuery } from "./model";
import { Places } from "./Places";
import { Registration } from "./Registration";
import css from "./tournament.module.css";

export default function Tournament() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(tournamentQuery(Number(id)));
  const { data } = query;
  const name = data?.name ?? "Tournament";
  const winner = data?.status === "done" && data.standings[0];
  return (
    <Page
      title={name}
      heading={<bdi>{name}</bdi>}
      kind={data && `${FORMATS[data.format]} tournament`}
      aside={
        data && (
          <Facts
            facts={{
              Status: progress(data),
              Ruleset: data.ruleset,
              Rounds: data.rounds,
              Entrants: data.entrants,
            }}
          />
        )
      }
    >
      {winner && (
        <p className={css.champion}>
          <span className="label accent">Champion</span>
          <strong>
            <WarriorLink id={winner.warrior_id} name={winner.name} />
          </strong>
          <PlayerLink name={winner.player} />
        </p>
      )}
      <Loaded query={query}>
        {(tournament) => (
          <>
            {tournament.status === "open" && <Registration tournament={tournament} />}
            {tournament.stage &&
              (tournament.format === "elimination" ? (
                <Bracket tournament={tournament} />
              ) : (
                <Stage tournament={tournament} latest={tournament.stage} />
              ))}
            <Places tournament={tournament} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
