import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "wouter";
import { api } from "../../api/client";
import { counted, moment } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { Pager, useCursor } from "../../parts/Pager";
import { Empty, Loaded } from "../../parts/states";
import css from "./bots.module.css";

export function Logs({ botId }: { botId: number }) {
  const cursor = useCursor("logs");
  const query = api.useQuery(
    "get",
    "/api/bots/{bot_id}/logs",
    { params: { path: { bot_id: botId }, query: { limit: 3, before_id: cursor.before } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Panel title="Logs" aside={<span className="label">Only you see these</span>}>
      <Loaded query={query}>
        {({ logs, next_before_id }) => (
          <>
            {logs.length === 0 && <Empty>No prints, no tracebacks and no limit hit.</Empty>}
            {logs.map(({ id, duel_id, created_at, faults, output }) => (
              <article key={id} className={css.log}>
                <p className="row">
                  {duel_id ? <Link href={`/duels/${duel_id}`}>Duel #{duel_id}</Link> : "At upload"}
                  <span className="dim">{moment(created_at)}</span>
                  {faults > 0 && <b className="accent">{counted(faults, "fault")}</b>}
                </p>
                <pre className={css.text} tabIndex={0}>
                  {output}
                </pre>
              </article>
            ))}
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
