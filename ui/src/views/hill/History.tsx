import { keepPreviousData } from "@tanstack/react-query";
import { api, type Schema } from "../../api/client";
import { moment } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { PlayerLink, WarriorLink } from "../../parts/links";
import { Pager, useCursor } from "../../parts/Pager";
import { Empty, Loaded } from "../../parts/states";
import css from "./hill.module.css";

export function History({ hill }: { hill: string }) {
  const cursor = useCursor("history");
  const query = api.useQuery(
    "get",
    "/api/hills/{hill}/history",
    { params: { path: { hill }, query: { limit: 8, before_id: cursor.before } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Panel title="History">
      <Loaded query={query}>
        {({ entries, next_before_id }) => (
          <>
            {!entries.length && <Empty>Nobody has entered.</Empty>}
            <ol className={css.history}>
              {entries.map((entry) => (
                <Verdict key={entry.entry_id} entry={entry} />
              ))}
            </ol>
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Verdict({ entry }: { entry: Schema["PastEntry"] }) {
  const { at, warrior, verdict, rank, resident, evicted } = entry;
  const admitted = verdict === "admitted";
  return (
    <li>
      <span>
        <WarriorLink {...warrior} /> <PlayerLink name={warrior.player} />
      </span>
      <time className="dim" dateTime={at}>
        {moment(at)}
      </time>
      <p className="dim">
        {admitted ? <span className="accent">Entered at #{rank}</span> : "Rejected"}
        {evicted && (
          <>
            , pushing off <WarriorLink {...evicted} /> at age {evicted.age}
          </>
        )}
        {admitted && !resident && `; left at age ${warrior.age}`}
      </p>
    </li>
  );
}
