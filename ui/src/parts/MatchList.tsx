import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, type Schema } from "../api/client";
import { counted } from "./format";
import { Panel } from "./layout";
import css from "./MatchList.module.css";
import { Pager, useCursor } from "./Pager";
import { Empty, Loaded } from "./states";

interface Props {
  title?: string;
  of?: { hill: string } | { player: string } | { warrior_id: number };
}

/** Finished matches, newest first. */
export function MatchList({ title = "Matches", of }: Props) {
  const cursor = useCursor("matches");
  const query = api.useQuery(
    "get",
    "/api/matches/recent",
    { params: { query: { ...of, limit: 12, before_id: cursor.before } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Panel title={title} aside={<span className="label">wins · ties · wins</span>}>
      <Loaded query={query}>
        {({ matches, next_before_id }) => (
          <>
            {matches.length ? (
              <ol className={css.list}>
                {matches.map((match) => (
                  <li key={match.id}>
                    <Line match={match} />
                  </li>
                ))}
              </ol>
            ) : (
              <Empty>No match has been played.</Empty>
            )}
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Line({
  match: { id, ruleset, kind, warriors, wins, ties },
}: {
  match: Schema["MatchBrief"];
}) {
  const [ours = 0, theirs = 0] = wins ?? [];
  const melee = warriors.length > 2;
  return (
    <Link href={`/matches/${id}`} className={css.line}>
      <span className="dim">#{id}</span>
      <Side name={warriors[0]?.name} won={!melee && ours > theirs} />
      <span className={css.result}>
        {!wins ? "failed" : melee ? "melee" : `${ours}·${ties}·${theirs}`}
        {kind === "qualifying" && (
          <abbr title="Qualifying: an admitted warrior plays again for its standing">Q</abbr>
        )}
      </span>
      <Side
        name={melee ? counted(warriors.length - 1, "rival") : warriors[1]?.name}
        won={!melee && theirs > ours}
      />
      <span className="dim" title={kind}>
        {ruleset}
      </span>
    </Link>
  );
}

export function Side({ name, won }: { name?: string; won: boolean }) {
  return (
    <span className={won ? css.won : undefined} title={name}>
      <bdi>{name}</bdi>
    </span>
  );
}
