import type { CSSProperties } from "react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { Page, Panel } from "../../parts/layout";
import { Loaded } from "../../parts/states";
import { Ratings } from "../ladder/Ratings";
import { DuelList } from "./DuelList";
import { HowToPlay } from "./HowToPlay";

export default function Duels() {
  return (
    <Page
      title="Duels"
      kind="Bots in command, under fog of war"
      aside={
        <Link href="/bots" className="button">
          Your bots
        </Link>
      }
    >
      <div className="columns" style={{ "--column": "36rem" } as CSSProperties}>
        <div className="stack">
          <DuelList status="running" />
          <DuelList status="done" />
        </div>
        <div className="stack">
          <Leaders />
          <HowToPlay />
        </div>
      </div>
    </Page>
  );
}

function Leaders() {
  const query = api.useQuery("get", "/api/ladder/{ruleset}", {
    params: { path: { ruleset: "duel" }, query: { board: "bots", limit: 8 } },
  });
  return (
    <Panel title="Duel ladder" aside={<Link href="/ladder/duel">All ratings</Link>}>
      <Loaded query={query}>
        {({ bots }) => <Ratings board="bots" rows={bots ?? []} ofDuels />}
      </Loaded>
    </Panel>
  );
}
