import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "wouter";
import { api, http, result, type Schema } from "../../api/client";
import { Page } from "../../parts/layout";
import { Empty, Loaded, Loading } from "../../parts/states";
import { Versus } from "../../parts/Versus";
import { Player } from "./Player";
import { Result } from "./Result";
import { sceneOf } from "./scenes";

/** The live feed tells of the end. This is for when it is down, or the game is void. */
const POLL_MS = 3000;

export default function Duel() {
  const { id = "" } = useParams();
  if (/^[1-9]\d{0,8}$/.test(id)) return <Stored id={Number(id)} />;
  return (
    <Page title="No such duel" kind="Duel">
      <Empty>
        A duel is named by its number. <Link href="/duels">All duels</Link>
      </Empty>
    </Page>
  );
}

function Stored({ id }: { id: number }) {
  const query = api.useQuery(
    "get",
    "/api/duels/{duel_id}",
    { params: { path: { duel_id: id } } },
    { refetchInterval: ({ state }) => !!state.data && isRunning(state.data) && POLL_MS },
  );
  const duel = query.data;
  if (!duel)
    return (
      <Page title={`Duel ${id}`}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  const names = duel.sides.map(({ name }) => name);
  return (
    <Page
      title={names.join(" vs ")}
      kind={`Duel ${id} · ${duel.clock}`}
      heading={<Versus names={names} />}
    >
      {isRunning(duel) && (
        <Loading>
          This duel is running. Nobody sees through its fog until it ends, and then it plays here
        </Loading>
      )}
      {duel.status === "error" && (
        <p className="state failure" role="alert">
          This duel is void: {duel.error}
        </p>
      )}
      {duel.status === "done" && (
        <>
          <Replay duel={duel} />
          <Result duel={duel} />
        </>
      )}
    </Page>
  );
}

function Replay({ duel }: { duel: Schema["DuelView"] }) {
  // Not under its route, which the live feed refreshes whenever any duel ends.
  const query = useQuery({
    queryKey: ["scenes", duel.id],
    queryFn: async ({ signal }) => {
      const params = { path: { duel_id: duel.id } };
      const { scenes } = await result(http.GET("/api/duels/{duel_id}/scenes", { params, signal }));
      return scenes.map(sceneOf);
    },
    staleTime: Infinity,
    structuralSharing: false,
  });
  return <Loaded query={query}>{(scenes) => <Player duel={duel} scenes={scenes} />}</Loaded>;
}

const isRunning = ({ status }: Schema["DuelView"]) => status === "queued" || status === "running";
