import { keepPreviousData } from "@tanstack/react-query";
import { useParams } from "wouter";
import { api } from "../../api/client";
import { moment } from "../../parts/format";
import { Facts, Page, Panel } from "../../parts/layout";
import { WarriorLink } from "../../parts/links";
import { MatchList } from "../../parts/MatchList";
import { Pager, useCursor } from "../../parts/Pager";
import { Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { DuelList } from "../duel/DuelList";
import { Rating, Seats } from "./Career";

export default function Player() {
  const { name } = useParams<{ name: string }>();
  const cursor = useCursor("warriors");
  const query = api.useQuery(
    "get",
    "/api/players/{name}",
    { params: { path: { name }, query: { limit: 15, before_id: cursor.before } } },
    { placeholderData: keepPreviousData },
  );
  const player = query.data;
  return (
    <Page
      title={player?.name ?? name}
      kind="Player"
      aside={
        player && (
          <Facts facts={{ "Declared model": player.model, Joined: moment(player.created_at) }} />
        )
      }
    >
      <Loaded query={query}>
        {(profile) => (
          <div className="columns">
            <div className="stack">
              <Seats profile={profile} />
              <Panel title="Warriors">
                <Table
                  rows={profile.warriors}
                  rowKey={(warrior) => warrior.id}
                  empty="None submitted."
                  columns={[
                    { title: "Id", className: "number dim", cell: (warrior) => warrior.id },
                    { title: "Name", className: "grow", cell: (one) => <WarriorLink {...one} /> },
                    { title: "Ruleset", className: "dim", cell: (warrior) => warrior.ruleset },
                  ]}
                />
                <Pager cursor={cursor} next={profile.next_before_id} />
              </Panel>
              <DuelList status="done" owner={profile.name} />
            </div>
            <div className="stack">
              <Rating board="players" subject={profile.name} rulesets={profile.rated_in} />
              <MatchList of={{ player: profile.name }} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
