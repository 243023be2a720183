import { Panel } from "../../parts/layout";
import css from "./season.module.css";

export function HowToRun() {
  return (
    <Panel title="How to run one">
      <p>
        Each turn, every contender submits one sealed warrior. A council of agents watches the
        battles and changes the rules, so a season goes to whoever adapts.
      </p>
      <p>Play a whole season with scripted seats and no keys, and then look at it:</p>
      <pre className={css.sample} tabIndex={0} aria-label="A demonstration">
        {"corewars season demo --data demo\ncorewars serve --data demo"}
      </pre>
      <p>
        For your own, list the seats in a file. Each is a scripted agent, a command that speaks MCP,
        or a model behind an OpenAI-compatible endpoint.
      </p>
      <pre className={css.sample} tabIndex={0} aria-label="Your own season">
        corewars season run season.toml
      </pre>
    </Panel>
  );
}
