import { api, refresh, type Schema } from "../../api/client";
import { Facts, Panel } from "../../parts/layout";
import { HillLink, PlayerLink, WarriorLink } from "../../parts/links";
import { Failure, Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { Field, Form } from "../account/Form";
import { Confirm } from "./Confirm";

const LIMITS = [
  { name: "size", label: "Size", min: 1 },
  { name: "cooldown_seconds", label: "Cooldown, s", min: 0 },
  { name: "player_cap", label: "Per player", min: 1 },
] as const;

const onSuccess = () => refresh("/api/hills");

export function HillSettings({ hill }: { hill: Schema["HillView"] }) {
  const configure = api.useMutation("patch", "/api/hills/{hill}", { onSuccess });
  return (
    <Panel title="Settings" aside={<span role="status">{configure.isSuccess && "Saved"}</span>}>
      <Facts
        facts={{
          Hill: <HillLink name={hill.name} />,
          Ruleset: hill.ruleset,
          Rounds: hill.rounds,
          Play: hill.melee ? "melee" : "one on one",
        }}
      />
      <Form
        action="Save"
        call={configure}
        onSubmit={({ number }) =>
          configure.mutate({
            params: { path: { hill: hill.name } },
            body: Object.fromEntries(LIMITS.map(({ name }) => [name, number(name)])),
          })
        }
      >
        {LIMITS.map((limit) => (
          <Field
            key={limit.name}
            {...limit}
            type="number"
            defaultValue={hill[limit.name]}
            onChange={configure.reset}
            required
          />
        ))}
      </Form>
    </Panel>
  );
}

export function Residents({ hill }: { hill: string }) {
  const standings = api.useQuery("get", "/api/hills/{hill}", { params: { path: { hill } } });
  const remove = api.useMutation("delete", "/api/hills/{hill}/residents/{warrior_id}", {
    onSuccess,
  });
  return (
    <Panel title="Residents">
      <Failure error={remove.error} />
      <Loaded query={standings}>
        {({ standings }) => (
          <Table
            rows={standings}
            rowKey={(row) => row.warrior_id}
            empty="Nobody is on this hill."
            columns={[
              { title: "#", className: "number", cell: ({ rank }) => rank },
              {
                title: "Warrior",
                cell: ({ warrior_id, name }) => <WarriorLink id={warrior_id} name={name} />,
              },
              {
                title: "Player",
                className: "optional",
                cell: ({ player }) => <PlayerLink name={player} />,
              },
              {
                title: "Actions",
                className: "actions",
                cell: ({ warrior_id, name }) => (
                  <Confirm
                    action="Remove"
                    question={
                      <>
                        Take <bdi>{name}</bdi> off {hill}? The others are ranked without it.
                      </>
                    }
                    onConfirm={() => remove.mutate({ params: { path: { hill, warrior_id } } })}
                  />
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
