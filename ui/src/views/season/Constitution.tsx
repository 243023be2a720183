import { api } from "../../api/client";
import { Panel } from "../../parts/layout";
import { Loaded } from "../../parts/states";
import css from "./season.module.css";

export function Constitution() {
  const query = api.useQuery("get", "/api/constitution", {}, { staleTime: Infinity });
  return (
    <Panel title="Constitution">
      <Loaded query={query}>
        {({ rules }) => (
          <ol className={`${css.list} ${css.log} ${css.tall}`} tabIndex={0} aria-label="Articles">
            {rules.map(({ number, text, fixed }) => (
              <li key={number}>
                <b className="accent">§{number}</b> {text}{" "}
                {fixed && <span className="tag">fixed</span>}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Panel>
  );
}
