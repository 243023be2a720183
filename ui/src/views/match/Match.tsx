import { Fragment } from "react";
import { Link, useParams } from "wouter";
import { api, type Schema } from "../../api/client";
import { Badge } from "../../battle/seats";
import { moment, whole } from "../../parts/format";
import { Facts, Page, Panel } from "../../parts/layout";
import { PlayerLink, WarriorLink } from "../../parts/links";
import { Empty, Loaded, Loading } from "../../parts/states";
import { Table } from "../../parts/Table";
import { Versus } from "../../parts/Versus";
import { Rounds } from "./Rounds";
import "./match.css";

type MatchView = Schema["MatchView"];

const POLL_MS = 1000;

export default function Match() {
  const { id = "" } = useParams();
  if (/^[1-9]\d{0,8}$/.test(id)) return <Stored id={Number(id)} />;
  return (
    <Page title="No such match" kind="Match">
      <Empty>
        A match is named by its number. <Link href="/">Back to the arena</Link>
      </Empty>
    </Page>
  );
}

function Stored({ id }: { id: number }) {
  const query = api.useQuery(
    "get",
    "/api/matches/{match_id}",
    { params: { path: { match_id: id }, query: { detail: true } } },
    {
      refetchInterval: ({ state }) => !!state.data && isPending(state.data) && POLL_MS,
      staleTime: Infinity,
    },
  );
  const match = query.data;
  if (!match)
    return (
      <Page title={`Match ${id}`}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  const names = match.warriors.map(({ name }) => name);
  const title = names.length > 2 ? `Melee of ${names.length}` : names.join(" vs ");
  return (
    <Page
      title={title}
      kind={`Match ${id} · ${match.ruleset} · ${match.kind}`}
      heading={names.length === 2 ? <Versus names={names} /> : title}
      aside={match.wins && <Tally match={match} />}
    >
      {isPending(match) && (
        <Loading>
          This match is {match.status === "queued" ? "in the queue" : "being played"}. It will
          appear here
        </Loading>
      )}
      {match.status === "error" && (
        <p className="state failure" role="alert">
          This match could not be played: {match.error}
        </p>
      )}
      {match.status === "done" ? (
        <Rounds match={match}>
          <Summary match={match} />
        </Rounds>
      ) : (
        <Summary match={match} />
      )}
    </Page>
  );
}

const isPending = ({ status }: MatchView) => status === "queued" || status === "running";

function Tally({ match: { wins, ties } }: { match: MatchView }) {
  return (
    <p className="tally">
      <span className="label">Rounds won</span>
      {wins?.map((won, seat) => (
        <Fragment key={seat}>
          {" "}
          <span>
            <Badge seat={seat} /> <strong>{whole(won)}</strong>
          </span>
        </Fragment>
      ))}{" "}
      <span>
        <span className="label">Tied</span> <strong>{whole(ties ?? 0)}</strong>
      </span>
    </p>
  );
}

function Summary({ match }: { match: MatchView }) {
  const of = (values?: number[] | null) => (_: unknown, seat: number) =>
    values ? whole(values[seat]!) : "–";
  return (
    <Panel title="Result">
      <Table
        rows={match.warriors}
        rowKey={(_, seat) => seat}
        empty="No warriors."
        columns={[
          { title: "Seat", cell: (_, seat) => <Badge seat={seat} /> },
          { title: "Warrior", className: "grow", cell: (one) => <WarriorLink {...one} /> },
          {
            title: "Player",
            className: "optional",
            cell: (one) => <PlayerLink name={one.player} />,
          },
          { title: "Won", className: "number", cell: of(match.wins) },
          { title: "Score", className: "number", cell: of(match.scores) },
        ]}
      />
      <Facts
        facts={{
          Rounds: match.rounds,
          Seed: match.seed,
          Engine: match.engine_version,
          Created: moment(match.created_at),
        }}
      />
    </Panel>
  );
}
