import { Link, useParams } from "wouter";
import { api } from "../../api/client";
import { Facts, Page, Panel } from "../../parts/layout";
import { Loaded } from "../../parts/states";
import { naturalOf, useParam } from "../../parts/useParam";
import { Featured } from "../hill/Featured";
import { Constitution } from "./Constitution";
import { Council } from "./Council";
import { Chat, Deals } from "./Diplomacy";
import { useLog, type Log } from "./log";
import { battleColours, changeText, type Season } from "./model";
import { Proposals } from "./Proposals";
import { Rules } from "./Rules";
import { Scores } from "./Scores";
import css from "./season.module.css";
import { Telemetry } from "./Telemetry";
import { Tracker } from "./Tracker";
import { TurnReport } from "./TurnReport";
import { Who } from "./Who";

export default function ControlRoom() {
  const season_id = Number(useParams<{ id: string }>().id);
  const query = api.useQuery("get", "/api/seasons/{season_id}", {
    params: { path: { season_id } },
  });
  const log = useLog(season_id);
  return (
    <Page
      title={query.data?.name ?? "Season"}
      kind="Control room"
      aside={query.data && <Lineage season={query.data} />}
    >
      <Loaded query={query}>
        {(season) => <Loaded query={log}>{(log) => <Room season={season} log={log} />}</Loaded>}
      </Loaded>
    </Page>
  );
}

function Room({ season, log }: { season: Season; log: Log }) {
  const [param, setParam] = useParam("turn");
  const chosen = season.history.find(({ turn }) => turn === naturalOf(param));
  const scored = season.history.filter(({ telemetry }) => telemetry).pop();
  const shown = chosen ?? scored ?? season.history.at(-1);
  const playable = shown?.telemetry
    ? shown.battles.map(({ match_id }) => match_id).filter((id) => !shown.failed.includes(id))
    : [];
  return (
    <>
      <Tracker season={season} chosen={chosen?.turn} choose={(turn) => setParam(`${turn ?? ""}`)} />
      <div className={css.wall}>
        <div className={css.column}>
          <Scores season={season} cursor={chosen?.telemetry ? chosen.turn : undefined} />
          <Rules season={season} />
        </div>
        <Panel title={chosen ? `Battles of turn ${chosen.turn}` : "Latest battles"}>
          {/* A melee is drawn last, and makes the best opening. */}
          <Featured
            key={chosen?.turn}
            matchIds={playable.reverse()}
            colours={battleColours(season)}
          />
        </Panel>
        <div className={css.column}>
          <Council season={season} log={log} turn={chosen?.turn ?? season.turn} />
          <Chat season={season} log={log} />
        </div>
      </div>
      {shown && <TurnReport season={season} turn={shown} />}
      <Telemetry season={season} log={log} turn={chosen?.turn ?? scored?.turn ?? 0} />
      <div className={`columns ${css.records}`}>
        <Proposals season={season} />
        <Deals season={season} log={log} />
        <Constitution />
      </div>
    </>
  );
}

function Lineage({ season }: { season: Season }) {
  const { season_id, generation, after_season_id, inherited, permanent_change } = season;
  return (
    <Facts
      facts={{
        Generation: generation,
        After: after_season_id && (
          <Link href={`/seasons/${after_season_id}`}>season {after_season_id}</Link>
        ),
        Inherits: inherited.map(changeText).join(", ") || null,
        "Hands on": permanent_change && changeText(permanent_change),
        "Run by": <Who season={season} name="director" />,
        Log: (
          <a href={`/api/seasons/${season_id}/export`} download={`season-${season_id}.jsonl`}>
            Export
          </a>
        ),
      }}
    />
  );
}
