import { useSearchParams } from "wouter";
import { api, refresh, type Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { PlayerLink } from "../../parts/links";
import { Pager, useCursor } from "../../parts/Pager";
import { Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { Choice, Field, Form, type Values } from "../account/Form";

const FILTERS = ["player", "operation", "outcome"];
const SECOND = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** The filters that are set. */
function filtersIn(read: (name: string) => string | null): Record<string, string> {
  return Object.fromEntries(FILTERS.filter(read).map((name) => [name, read(name)!] as const));
}

export function Audit() {
  const cursor = useCursor("before");
  const [params, setParams] = useSearchParams();
  const filters = filtersIn((name) => params.get(name));
  const query = { limit: 50, before_id: cursor.before, ...filters };
  const log = api.useQuery("get", "/api/audit", { params: { query } }, { staleTime: 0 });

  function filter({ text }: Values) {
    setParams(filtersIn(text));
    void refresh("/api/audit");
  }
  return (
    <Panel title="Calls">
      <Form key={JSON.stringify(filters)} action="Show" call={{ error: null }} onSubmit={filter}>
        <Field label="Player" name="player" defaultValue={filters.player} />
        <Field label="Operation" name="operation" defaultValue={filters.operation} />
        <Choice
          label="Outcome"
          name="outcome"
          options={["", "accepted", "refused"]}
          defaultValue={filters.outcome}
        />
      </Form>
      <Loaded query={log}>
        {({ calls, next_before_id }) => (
          <>
            <Calls calls={calls} />
            <Pager cursor={cursor} next={next_before_id} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Calls({ calls }: { calls: Schema["AuditedCall"][] }) {
  return (
    <Table
      rows={calls}
      rowKey={({ id }) => id}
      empty="No call matches."
      columns={[
        {
          title: "Player",
          cell: ({ player, role }) => (player ? <PlayerLink name={player} /> : <i>{role}</i>),
        },
        { title: "Operation", cell: ({ operation }) => operation },
        {
          title: "Outcome",
          className: "grow",
          cell: ({ outcome, code }) => (
            <>
              <span className={outcome === "refused" ? "accent" : "dim"}>{outcome}</span> {code}
            </>
          ),
        },
        { title: "Took", className: "number", cell: (call) => `${call.latency_ms.toFixed(1)} ms` },
        { title: "At", className: "number", cell: ({ at }) => SECOND.format(new Date(at)) },
      ]}
    />
  );
}
