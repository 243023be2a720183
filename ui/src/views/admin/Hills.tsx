import { api, refresh } from "../../api/client";
import { Choices } from "../../parts/Choices";
import { Panel } from "../../parts/layout";
import { Loaded } from "../../parts/states";
import { useParam } from "../../parts/useParam";
import { Field, Form } from "../account/Form";
import { HillSettings, Residents } from "./Hill";
import { Import } from "./Import";
import { RulesetChoice } from "./RulesetChoice";

export function Hills() {
  const hills = api.useQuery("get", "/api/hills");
  const [chosen, choose] = useParam("hill");
  const create = api.useMutation("post", "/api/hills", {
    onSuccess: ({ name }) => refresh("/api/hills").then(() => choose(name)),
  });
  const hill = hills.data?.hills.find(({ name }) => name === chosen) ?? hills.data?.hills[0];
  return (
    <>
      <Panel title="New hill">
        <Form
          action="Create"
          call={create}
          onSubmit={({ text, number, clear }) => {
            const body = {
              name: text("name"),
              ruleset: text("ruleset"),
              rounds: number("rounds"),
              size: number("size"),
              melee: Boolean(text("melee")),
            };
            create.mutate({ body }, { onSuccess: clear });
          }}
        >
          <Field label="Name" name="name" placeholder="a-z 0-9 _ -" maxLength={24} required />
          <RulesetChoice />
          <Field label="Rounds" name="rounds" type="number" min={1} placeholder="default" />
          <Field label="Size" name="size" type="number" min={1} placeholder="default" />
          <Field label="Melee" name="melee" type="checkbox" />
        </Form>
      </Panel>
      <Loaded query={hills}>
        {(all) => (
          <Choices
            label="Hill"
            options={all.hills.map(({ name }) => name)}
            chosen={hill?.name ?? ""}
            choose={choose}
          />
        )}
      </Loaded>
      {hill && (
        <div className="columns" key={hill.name}>
          <div className="stack">
            <HillSettings hill={hill} />
            <Import hill={hill.name} />
          </div>
          <Residents hill={hill.name} />
        </div>
      )}
    </>
  );
}
