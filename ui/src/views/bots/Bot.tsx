import type { CSSProperties } from "react";
import { Link, useParams } from "wouter";
import { api, refresh, type Schema } from "../../api/client";
import { moment, whole } from "../../parts/format";
import { Facts, Page, Panel } from "../../parts/layout";
import { PlayerLink } from "../../parts/links";
import { save } from "../../parts/save";
import { Failure, Loaded } from "../../parts/states";
import { DuelList } from "../duel/DuelList";
import css from "./bots.module.css";
import { Logs } from "./Logs";

export default function Bot() {
  const bot_id = Number(useParams().id);
  const query = api.useQuery("get", "/api/bots/{bot_id}", { params: { path: { bot_id } } });
  return <Loaded query={query}>{(bot) => <Profile {...bot} />}</Loaded>;
}

/** The server gives the source to the bot's owner alone. */
function Profile({ id, name, version, status, source, ...bot }: Schema["BotView"]) {
  const retire = api.useMutation("delete", "/api/bots/{bot_id}", {
    onSuccess: () => refresh("/api/bots"),
  });
  function confirmRetiring() {
    if (confirm(`Retire “${name}” v${version}? It stops playing. Its duels and rating stay.`))
      retire.mutate({ params: { path: { bot_id: id } } });
  }
  const actions = source != null && (
    <>
      <Link href="/bots">Your bots</Link>
      {status === "active" && <button onClick={confirmRetiring}>Retire</button>}
    </>
  );
  return (
    <Page title={name} heading={<bdi>{name}</bdi>} kind={`Bot #${id}`} aside={actions}>
      <Failure error={retire.error} />
      <Facts
        facts={{
          Player: <PlayerLink name={bot.player} />,
          Version: version || null,
          Status: status,
          Rating: bot.rating?.toFixed(1),
          Games: whole(bot.games),
          Since: moment(bot.created_at),
        }}
      />
      <div className="columns" style={{ "--column": "36rem" } as CSSProperties}>
        <div className="stack">
          <DuelList status="done" botId={id} />
          {source != null && <Source source={source} filename={`bot-${id}.py`} />}
        </div>
        {source != null && <Logs botId={id} />}
      </div>
    </Page>
  );
}

/** Numbered, for the lines that tracebacks name. */
function Source({ source, filename }: { source: string; filename: string }) {
  const numbers = source
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((_, index) => index + 1);
  return (
    <Panel
      title="Source"
      aside={<button onClick={() => save(filename, new Blob([source]))}>Download</button>}
    >
      <div className={`${css.text} ${css.source}`} tabIndex={0}>
        <pre aria-hidden>{numbers.join("\n")}</pre>
        <pre>{source}</pre>
      </div>
    </Panel>
  );
}
