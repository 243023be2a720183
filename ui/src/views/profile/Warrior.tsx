import { useParams } from "wouter";
import { api, type Schema } from "../../api/client";
import { Choices } from "../../parts/Choices";
import { counted, moment } from "../../parts/format";
import { Facts, Page, Panel } from "../../parts/layout";
import { PlayerLink } from "../../parts/links";
import { MatchList } from "../../parts/MatchList";
import { Empty, Loaded } from "../../parts/states";
import { useParam } from "../../parts/useParam";
import { Source } from "../../redcode/Source";
import { Rating, Seats } from "./Career";
import css from "./profile.module.css";

type Props = { warrior: Schema["WarriorView"] };

export default function Warrior() {
  const { id } = useParams<{ id: string }>();
  const query = api.useQuery("get", "/api/warriors/{warrior_id}", {
    params: { path: { warrior_id: Number(id) }, query: { detail: true } },
  });
  const name = query.data?.name ?? "Warrior";
  return (
    <Page title={name} heading={<bdi>{name}</bdi>} kind={`Warrior ${id}`}>
      <Loaded query={query}>
        {(warrior) => (
          <>
            <Facts
              facts={{
                Player: <PlayerLink name={warrior.player} />,
                Author: <bdi>{warrior.author}</bdi>,
                Ruleset: warrior.ruleset,
                Length: warrior.length && counted(warrior.length, "instruction"),
                Submitted: moment(warrior.created_at),
              }}
            />
            <div className={css.warrior}>
              <div className="stack">
                <Code warrior={warrior} />
                <Career warrior={warrior} />
              </div>
              <MatchList of={{ warrior_id: warrior.id }} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Code({ warrior: { source, listing, player } }: Props) {
  const [form, choose] = useParam("code", "source");
  if (source == null)
    return (
      <Panel title="Code">
        <Empty>Hidden: only {player} may read it.</Empty>
      </Panel>
    );
  return (
    <Panel
      title="Code"
      aside={<Choices label="Form" options={["source", "listing"]} chosen={form} choose={choose} />}
    >
      <Source text={form === "listing" && listing ? listing : source} />
    </Panel>
  );
}

function Career({ warrior: { id, player } }: Props) {
  const query = api.useQuery("get", "/api/players/{name}", {
    params: { path: { name: player }, query: { warrior_id: id } },
  });
  return (
    <Loaded query={query}>
      {(profile) => (
        <>
          <Seats profile={profile} />
          <Rating board="warriors" subject={String(id)} rulesets={profile.rated_in} />
        </>
      )}
    </Loaded>
  );
}
