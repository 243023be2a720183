import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, type Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { Side } from "../../parts/MatchList";
import css from "../../parts/MatchList.module.css";
import { Pager, useCursor } from "../../parts/Pager";
import { Empty, Loaded } from "../../parts/states";

/** The live feed tells of a duel's end, but not of its start. */
const POLL_MS = 3000;

/** Running and finished duels, newest first. */
export function DuelList() {
  const cursor = useCursor("duels");
  const query = api.useQuery(
    "get",
    "/api/duels",
    { params: { query: { limit: 20, before_id: cursor.before } } },
    { placeholderData: keepPreviousData, refetchInterval: POLL_MS },
  );
  return (
    <Panel title="Recent duels" aside={<span className="label">kills · kills</span>}>
      <Loaded query={query}>
        {({ duels, next_before_id }) => (
          <>
            {duels.length ? (
              <ol className={css.list}>
                {duels.map((duel) => (
                  <li key={duel.id}>
                    <Line duel={duel} />
                  </li>
                ))}
              </ol>
            ) : (
              <Empty>No duel has been played.</Empty>
            )}
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Line({
  duel: { id, status, sides, winner, result, ticks },
}: {
  duel: Schema["DuelBrief"];
}) {
  return (
    <Link href={`/duels/${id}`} className={css.line}>
      <span className="dim">#{id}</span>
      <Side name={sides[0]?.name} won={winner === 0} />
      <span className={css.result}>
        {status === "error" ? (
          "void"
        ) : result ? (
          sides.map(({ kills }) => kills).join(winner === 0 ? " ◂ " : winner === 1 ? " ▸ " : " = ")
        ) : (
          <b className="accent">running</b>
        )}
      </span>
      <Side name={sides[1]?.name} won={winner === 1} />
      <span className="dim">{ticks != null && `tick ${ticks}`}</span>
    </Link>
  );
}
