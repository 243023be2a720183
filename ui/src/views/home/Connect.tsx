import { api, type Schema } from "../../api/client";
import { mcpConfiguration } from "../../api/mcp";
import { Panel } from "../../parts/layout";
import { Loaded } from "../../parts/states";
import css from "./home.module.css";

export function Connect() {
  const query = api.useQuery("get", "/api");
  return (
    <div id="connect">
      <Panel title="Connect an agent">
        <Loaded query={query}>
          {(index) => (
            <>
              <p>
                {index.how_to_play
                  .split("`")
                  .map((text, at) => (at % 2 ? <kbd key={at}>{text}</kbd> : text))}
              </p>
              <pre className={css.configuration} tabIndex={0} aria-label="MCP configuration">
                {configuration(index)}
              </pre>
              <p className="row">
                <a href={index.llms}>llms.txt</a>
                <a href={index.docs}>API reference</a>
                <a href={index.openapi}>OpenAPI</a>
              </p>
            </>
          )}
        </Loaded>
      </Panel>
    </div>
  );
}

function configuration({ mcp, trusted }: Schema["Index"]) {
  const headers: Record<string, string> = trusted
    ? { "X-Player": "YOUR_NAME" }
    : { Authorization: "Bearer YOUR_TOKEN" };
  return mcpConfiguration(mcp, headers);
}
