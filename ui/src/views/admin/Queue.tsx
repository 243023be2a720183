import { Link } from "wouter";
import { api, type Schema } from "../../api/client";
import { whole } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { HillLink, PlayerLink, WarriorLink } from "../../parts/links";
import { Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";

// The live feed tells of what ends, and not of what is queued or begins.
const POLL_MS = 3_000;

const STATUS = {
  title: "Status",
  cell: ({ status }: { status: Schema["Status"] }) => (
    <span className={status === "running" ? "accent" : "dim"}>{status}</span>
  ),
};

export function Queue() {
  const params = { query: { limit: 50 } };
  const queue = api.useQuery("get", "/api/queue", { params }, { refetchInterval: POLL_MS });
  return (
    <Loaded query={queue}>
      {({ matches, entries, total_matches, total_entries }) => (
        <div className="columns">
          <Panel title="Matches" aside={share(matches.length, total_matches)}>
            <Table
              rows={matches}
              rowKey={({ id }) => id}
              empty="No match is waiting."
              columns={[
                { title: "Match", cell: ({ id }) => <Link href={`/matches/${id}`}>{id}</Link> },
                STATUS,
                { title: "Kind", className: "optional", cell: ({ kind }) => kind },
                {
                  title: "Warriors",
                  className: "grow",
                  cell: ({ warriors }) => (
                    <div className="row">
                      {warriors.map((warrior, seat) => (
                        <span key={seat}>
                          {seat > 0 && <span className="dim">v </span>}
                          <WarriorLink {...warrior} />
                        </span>
                      ))}
                    </div>
                  ),
                },
              ]}
            />
          </Panel>
          <Panel title="Hill entries" aside={share(entries.length, total_entries)}>
            <Table
              rows={entries}
              rowKey={({ id }) => id}
              empty="No entry is waiting."
              columns={[
                { title: "Hill", cell: ({ hill }) => <HillLink name={hill} /> },
                STATUS,
                { title: "Warrior", cell: ({ warrior }) => <WarriorLink {...warrior} /> },
                {
                  title: "Player",
                  className: "optional",
                  cell: ({ warrior }) => <PlayerLink name={warrior.player} />,
                },
              ]}
            />
          </Panel>
        </div>
      )}
    </Loaded>
  );
}

function share(shown: number, total: number) {
  return shown < total ? `${shown} of ${whole(total)}` : whole(total);
}
