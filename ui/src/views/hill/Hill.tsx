import { Link, useParams } from "wouter";
import { api, type Schema } from "../../api/client";
import { Facts, Page, Panel } from "../../parts/layout";
import { MatchList } from "../../parts/MatchList";
import { Loaded } from "../../parts/states";
import { CrossTable } from "./CrossTable";
import { Featured } from "./Featured";
import css from "./hill.module.css";
import { History } from "./History";
import { Standings } from "./Standings";

export default function Hill() {
  const { name } = useParams<{ name: string }>();
  const query = api.useQuery("get", "/api/hills/{hill}", {
    params: { path: { hill: name }, query: { detail: true, cross_table: true } },
  });
  return (
    <Page
      title={name}
      kind={query.data?.melee ? "Melee hill" : "Hill"}
      aside={query.data && <Terms hill={query.data} />}
    >
      <Loaded query={query}>
        {({ name, size, melee, standings, title_match_id }) => (
          <>
            <div className={css.wall}>
              <Panel title="Standings">
                <Standings rows={standings} size={size} />
              </Panel>
              <Panel title={melee ? "The melee" : "The king's battles"} className={css.battle}>
                <Featured matchIds={[title_match_id, ...(standings[0]?.match_ids ?? [])]} />
              </Panel>
            </div>
            {!melee && standings.length > 1 && <CrossTable rows={standings} />}
            <div className="columns">
              <History hill={name} />
              <MatchList of={{ hill: name }} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Terms({ hill }: { hill: Schema["Standings"] }) {
  return (
    <Facts
      facts={{
        Ladder: <Link href={`/ladder/${hill.ruleset}`}>{hill.ruleset}</Link>,
        Residents: `${hill.residents} of ${hill.size}`,
        Rounds: hill.rounds,
        "Per player": hill.player_cap,
        Cooldown: `${hill.cooldown_seconds} s`,
      }}
    />
  );
}
