import { api, refresh, type Schema } from "../../api/client";
import { whole } from "../../parts/format";
import { Facts, Panel } from "../../parts/layout";
import { Failure, Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { Choice, Field, Form, type Values } from "../account/Form";
import { Confirm } from "./Confirm";
import { RulesetChoice } from "./RulesetChoice";

type Visibility = Schema["Visibility"];

const SEEN: Record<Visibility, string> = {
  open: "sources, replays and results",
  forensics: "replays and results",
  closed: "results alone",
};
const VISIBILITIES = Object.keys(SEEN) as Visibility[];
const NUMBERS = {
  core_size: "Core",
  max_cycles: "Cycles",
  max_processes: "Processes",
  max_length: "Length",
  min_separation: "Separation",
  pspace_size: "P-space",
  read_limit: "Read limit",
  write_limit: "Write limit",
};
const LISTS = { banned_opcodes: "Banned opcodes", banned_modes: "Banned modes" };

const onSuccess = () => refresh("/api/rulesets");

export function Rulesets() {
  const rulesets = api.useQuery("get", "/api/rulesets");
  return (
    <>
      <NewRuleset />
      <Panel title="Rulesets">
        <Loaded query={rulesets}>
          {({ rulesets }) => (
            <Table
              rows={rulesets}
              rowKey={({ name }) => name}
              empty="There are no rulesets."
              columns={[
                { title: "Name", cell: ({ name }) => name },
                { title: "Dialect", className: "optional", cell: ({ dialect }) => dialect },
                ...(["core_size", "max_processes", "max_length"] as const).map((setting) => ({
                  title: NUMBERS[setting],
                  className: "number optional",
                  cell: (ruleset: Schema["RulesetBrief"]) => whole(ruleset[setting]),
                })),
                {
                  title: "Visibility",
                  className: "actions",
                  cell: (ruleset) => <SetVisibility ruleset={ruleset} />,
                },
              ]}
            />
          )}
        </Loaded>
        <Facts facts={SEEN} />
      </Panel>
    </>
  );
}

function SetVisibility({ ruleset }: { ruleset: Schema["RulesetBrief"] }) {
  const set = api.useMutation("put", "/api/rulesets/{ruleset}/visibility", { onSuccess });
  const params = { path: { ruleset: ruleset.name } };
  return (
    <div className="row">
      {VISIBILITIES.map((visibility) =>
        visibility === ruleset.visibility ? (
          <b key={visibility} className="button" aria-current="true">
            {visibility}
          </b>
        ) : (
          <Confirm
            key={visibility}
            action={visibility}
            question={`Make ${ruleset.name} ${visibility}? Others will see the ${SEEN[visibility]} of its warriors, old ones too.`}
            onConfirm={() => set.mutate({ params, body: { visibility } })}
          />
        ),
      )}
      <Failure error={set.error} />
    </div>
  );
}

function NewRuleset() {
  const create = api.useMutation("post", "/api/rulesets", { onSuccess });
  function submit({ text, number, clear }: Values) {
    const overrides: Record<string, unknown> = {};
    for (const name of Object.keys(NUMBERS)) overrides[name] = number(name);
    for (const name of Object.keys(LISTS))
      overrides[name] = text(name).match(/[^\s,]+/g) ?? undefined;
    const body = {
      name: text("name"),
      preset: text("ruleset"),
      visibility: text("visibility") as Visibility,
      rounds: number("rounds"),
      overrides,
    };
    create.mutate({ body }, { onSuccess: clear });
  }
  return (
    <Panel title="New ruleset">
      <p className="dim">
        What you leave empty stays as in the preset. Only visibility can be changed later.
      </p>
      <Form action="Create" call={create} onSubmit={submit}>
        <Field label="Name" name="name" placeholder="a-z 0-9 _ -" maxLength={24} required />
        <RulesetChoice label="Preset" />
        <Choice
          label="Visibility"
          name="visibility"
          options={VISIBILITIES}
          defaultValue="forensics"
        />
        {Object.entries({ rounds: "Rounds", ...NUMBERS }).map(([name, label]) => (
          <Field key={name} label={label} name={name} type="number" min={0} />
        ))}
        {Object.entries(LISTS).map(([name, label]) => (
          <Field key={name} label={label} name={name} />
        ))}
      </Form>
    </Panel>
  );
}
