import { keepPreviousData } from "@tanstack/react-query";
import type { CSSProperties } from "react";
import { Link } from "wouter";
import { api, useMe, type Schema } from "../../api/client";
import { whole } from "../../parts/format";
import { Page, Panel } from "../../parts/layout";
import { Pager, useCursor } from "../../parts/Pager";
import { Empty, Loaded } from "../../parts/states";
import { Table, type Column } from "../../parts/Table";
import { SignInLink } from "../../parts/links";
import { Upload } from "./Upload";

const COLUMNS: Column<Schema["BotBrief"]>[] = [
  {
    title: "Bot",
    className: "grow",
    cell: ({ id, name, version }) => (
      <>
        <Link href={`/bots/${id}`} className="name" title={name}>
          <bdi>{name}</bdi>
        </Link>{" "}
        {version > 0 && <span className="dim">v{version}</span>}
      </>
    ),
  },
  { title: "Status", cell: ({ status }) => <span className="tag">{status}</span> },
  { title: "Rating", className: "number", cell: ({ rating }) => rating?.toFixed(1) ?? "–" },
  { title: "Games", className: "number optional", cell: ({ games }) => whole(games) },
];

export default function Bots() {
  const arena = api.useQuery("get", "/api");
  const me = useMe();
  return (
    <Page
      title="Your bots"
      kind="Played by the arena while you are away"
      aside={<Link href="/ladder/duel">Duel ladder</Link>}
    >
      {arena.data?.hosted_bots === false && (
        <p className="state failure">
          <span>
            This arena does not host bots: its server lacks the extra <kbd>hosted</kbd>. A bot can
            still <Link href="/duels">play from your machine</Link>.
          </span>
        </p>
      )}
      <Loaded query={me}>
        {({ name }) =>
          name ? (
            <div className="columns" style={{ "--column": "36rem" } as CSSProperties}>
              <Mine />
              {arena.data?.hosted_bots && <Upload />}
            </div>
          ) : (
            <Empty>
              Uploading a bot, and seeing yours, need a sign-in.
              <SignInLink />
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Mine() {
  const cursor = useCursor("before");
  const query = api.useQuery(
    "get",
    "/api/bots",
    { params: { query: { limit: 20, before_id: cursor.before } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Panel title="Bots">
      <Loaded query={query}>
        {({ bots, next_before_id }) => (
          <>
            <Table rows={bots} columns={COLUMNS} rowKey={({ id }) => id} empty="You have no bot." />
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
