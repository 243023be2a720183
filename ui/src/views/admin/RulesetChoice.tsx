import { api } from "../../api/client";
import { Loaded } from "../../parts/states";
import { Choice } from "../account/Form";

export function RulesetChoice({ label = "Ruleset" }: { label?: string }) {
  return (
    <Loaded query={api.useQuery("get", "/api/rulesets")}>
      {(all) => (
        <Choice
          label={label}
          name="ruleset"
          options={all.rulesets.map(({ name }) => name)}
          defaultValue={all.default}
        />
      )}
    </Loaded>
  );
}
