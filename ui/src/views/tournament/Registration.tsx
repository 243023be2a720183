import { useState } from "react";
import { Link } from "wouter";
import { api, refresh, useMe } from "../../api/client";
import { Panel } from "../../parts/layout";
import { WarriorLink, SignInLink } from "../../parts/links";
import { Empty, Failure, Loaded } from "../../parts/states";
import type { Tournament } from "./model";

const ENTRIES = "/api/tournaments/{tournament_id}/entries";

export function Registration({ tournament }: { tournament: Tournament }) {
  return (
    <Panel title="Your place">
      <Loaded query={useMe()}>
        {({ name }) =>
          name ? (
            <Entry tournament={tournament} player={name} />
          ) : (
            <Empty>
              This tournament is open to every player. <SignInLink />
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Entry({ tournament, player }: { tournament: Tournament; player: string }) {
  const mine = api.useQuery("get", "/api/warriors", { params: { query: { limit: 200 } } });
  const onSuccess = () => refresh("/api/tournaments");
  const enter = api.useMutation("post", ENTRIES, { onSuccess });
  const withdraw = api.useMutation("delete", ENTRIES, { onSuccess });
  const [picked, pick] = useState<number>();
  const params = { path: { tournament_id: tournament.id } };
  const place = tournament.standings.find((one) => one.player === player);
  const busy = enter.isPending || withdraw.isPending;
  const latest = enter.submittedAt > withdraw.submittedAt ? enter : withdraw;
  return (
    <Loaded query={mine}>
      {({ warriors }) => {
        const suited = warriors.find(({ ruleset }) => ruleset === tournament.ruleset);
        const warrior_id = picked ?? (suited ?? warriors[0])?.id;
        if (warrior_id === undefined)
          return (
            <Empty>
              You have no warrior yet. <Link href="/workbench">Write one</Link>
            </Empty>
          );
        return (
          <>
            {place && (
              <p role="status">
                You have entered <WarriorLink id={place.warrior_id} name={place.name} />.
              </p>
            )}
            <div className="row">
              <select
                aria-label="Warrior"
                value={warrior_id}
                onChange={({ target }) => pick(Number(target.value))}
              >
                {warriors.map(({ id, name, ruleset }) => (
                  <option key={id} value={id}>
                    #{id} {ruleset}: {name}
                  </option>
                ))}
              </select>
              <button
                className="primary"
                disabled={busy || warrior_id === place?.warrior_id}
                onClick={() => enter.mutate({ params, body: { warrior_id } })}
              >
                {place ? "Replace" : "Enter"}
              </button>
              {place && (
                <button disabled={busy} onClick={() => withdraw.mutate({ params })}>
                  Withdraw
                </button>
              )}
            </div>
            <Failure error={latest.error} />
          </>
        );
      }}
    </Loaded>
  );
}
