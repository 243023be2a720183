import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, type Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { Side } from "../../parts/MatchList";
import css from "../../parts/MatchList.module.css";
import { Pager, useCursor } from "../../parts/Pager";
import { Empty, Loaded } from "../../parts/states";

const LISTS = {
  // The live feed tells of a duel's end, but not of its start.
  running: { title: "Running now", empty: "No duel is running.", limit: 8, poll: 3000 },
  done: { title: "Recent duels", empty: "No duel has been played.", limit: 16, poll: false },
} as const;

interface Props {
  status: keyof typeof LISTS;
  owner?: string;
  botId?: number;
}

/** Newest first, and only those of a player or a bot if one is given. */
export function DuelList({ status, owner, botId }: Props) {
  const { title, empty, limit, poll } = LISTS[status];
  const cursor = useCursor(status);
  const query = api.useQuery(
    "get",
    "/api/duels",
    { params: { query: { status, owner, bot_id: botId, limit, before_id: cursor.before } } },
    { placeholderData: keepPreviousData, refetchInterval: poll },
  );
  const key = status === "done" && <span className="label">Kills, and an arrow to the winner</span>;
  return (
    <Panel title={title} aside={key}>
      <Loaded query={query}>
        {({ duels, next_before_id }) => (
          <>
            {duels.length ? (
              <ol className={css.list}>
                {duels.map((duel) => (
                  <li key={duel.id}>
                    <Line {...duel} />
                  </li>
                ))}
              </ol>
            ) : (
              <Empty>{empty}</Empty>
            )}
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Line({ id, sides, winner, result, ticks }: Schema["DuelBrief"]) {
  const arrow = winner == null ? "=" : "◂▸"[winner];
  return (
    <Link href={`/duels/${id}`} className={css.line}>
      <span className="dim">#{id}</span>
      <Side name={sides[0]?.name} won={winner === 0} />
      <span className={css.result}>
        {result ? sides.map(({ kills }) => kills).join(` ${arrow} `) : <b className="accent">vs</b>}
      </span>
      <Side name={sides[1]?.name} won={winner === 1} />
      <span className="dim">{ticks != null && `tick ${ticks}`}</span>
    </Link>
  );
}
