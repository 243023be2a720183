import { useState } from "react";
import { Link } from "wouter";
import { api, http, refresh, result, type Schema } from "../../api/client";
import { counted } from "../../parts/format";
import { HillLink, WarriorLink } from "../../parts/links";
import { Failure, Loading } from "../../parts/states";
import { Table } from "../../parts/Table";
import type { Draft } from "./drafts";
import { useRun } from "./runs";

type Entry = Schema["EntryView"];

interface Props {
  draft: Draft;
  /** Those of the draft's ruleset. */
  hills: Schema["HillView"][];
  /** The hill that the draft is being tried against. */
  against: string;
}

export function Enter({ draft, hills, against }: Props) {
  const [chosen, choose] = useState("");
  const hill = (hills.find(({ name }) => name === (chosen || against)) ?? hills[0])?.name;
  const { data, error, running, stale, start } = useRun<{
    warrior: Schema["Submitted"];
    entry?: Entry;
  }>("enter", draft, "");

  const submit = (hill?: string) =>
    void start(async () => {
      const body = { source: draft.text, ruleset: draft.ruleset };
      const warrior = await result(http.POST("/api/warriors", { body }));
      void refresh("/api/warriors");
      if (!hill) return { warrior };
      const entering = http.POST("/api/hills/{hill}/entries", {
        params: { path: { hill } },
        body: { warrior_id: warrior.id, timeout: 0 },
      });
      return { warrior, entry: await result(entering) };
    });

  const { warrior, entry } = data?.report ?? {};
  return (
    <>
      <div className="row">
        {hill && (
          <>
            <button className="primary" disabled={running} onClick={() => submit(hill)}>
              Enter the hill
            </button>
            <select aria-label="Hill" value={hill} onChange={({ target }) => choose(target.value)}>
              {hills.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </>
        )}
        <button disabled={running} onClick={() => submit()}>
          Submit only
        </button>
      </div>
      {!hill && <p className="dim">No hill plays {draft.ruleset}.</p>}
      {!running && <Failure error={error} />}
      {warrior && (
        <p role="status">
          {warrior.created ? "Stored as" : "This code was already stored as"}{" "}
          <WarriorLink {...warrior} /> <span className="dim">#{warrior.id}</span>{" "}
          {stale && <b className="tag wb-warning">An earlier text</b>}
        </p>
      )}
      {entry && <Verdict entry={entry} />}
    </>
  );
}

const settled = (entry?: Entry) => entry?.status === "done" || entry?.status === "error";

function Verdict({ entry: sent }: { entry: Entry }) {
  const query = api.useQuery(
    "get",
    "/api/entries/{entry_id}/wait",
    { params: { path: { entry_id: sent.entry_id }, query: { timeout: 5 } } },
    { refetchInterval: ({ state }) => !settled(state.data) && 500 },
  );
  const entry = query.data ?? sent;
  const { hill, verdict, rank, score, reason, evicted, entries_ahead, worst_results } = entry;
  if (!settled(entry)) {
    if (query.error) return <Failure error={query.error} />;
    return (
      <Loading>
        {entries_ahead
          ? `Queued behind ${counted(entries_ahead, "other")}`
          : "Fighting the residents"}
      </Loading>
    );
  }
  return (
    <>
      <p className="wb-verdict" role="status">
        {verdict === "admitted" ? "Admitted to" : verdict ? "Rejected by" : "Not judged on"}{" "}
        <HillLink name={hill} />
        {verdict === "admitted" && ` at rank ${rank}`}
      </p>
      <p className="dim">
        {score != null && `It took ${score.toFixed(1)}% of the points. `}
        {reason}
        {evicted && (
          <>
            {" "}
            It pushed off <WarriorLink {...evicted} />.
          </>
        )}
      </p>
      {worst_results?.length ? (
        <Table
          rows={worst_results}
          rowKey={(row) => row.match_id}
          empty=""
          columns={[
            {
              title: "Hardest",
              className: "grow",
              cell: (row) => <WarriorLink id={row.opponent_id} name={row.opponent} />,
            },
            { title: "W/T/L", cell: (row) => `${row.wins}/${row.ties}/${row.losses}` },
            { title: "Match", cell: (row) => <MatchLink id={row.match_id} /> },
          ]}
        />
      ) : null}
      {entry.match_ids.length > (worst_results?.length ?? 0) && (
        <p className="row">
          <span className="label">All matches</span>
          {entry.match_ids.map((id) => (
            <MatchLink key={id} id={id} />
          ))}
        </p>
      )}
    </>
  );
}

function MatchLink({ id }: { id: number }) {
  return (
    <Link href={`/matches/${id}`} aria-label={`Match ${id}`}>
      #{id}
    </Link>
  );
}
