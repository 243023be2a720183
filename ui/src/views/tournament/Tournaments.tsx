import { Link } from "wouter";
import { api } from "../../api/client";
import { Page, Panel } from "../../parts/layout";
import { Pager, useCursor } from "../../parts/Pager";
import { Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { FORMATS, progress } from "./model";

export default function Tournaments() {
  const cursor = useCursor("before");
  const query = api.useQuery("get", "/api/tournaments", {
    params: { query: { limit: 25, before_id: cursor.before } },
  });
  return (
    <Page title="Tournaments" kind="One warrior each">
      <Panel title="Newest first">
        <Loaded query={query}>
          {({ tournaments, next_before_id }) => (
            <>
              <Table
                rows={tournaments}
                rowKey={({ id }) => id}
                empty="There has been no tournament. The admin can open one."
                columns={[
                  {
                    title: "Name",
                    className: "grow",
                    cell: ({ id, name }) => (
                      <Link href={`/tournaments/${id}`} className="name" title={name}>
                        <bdi>{name}</bdi>
                      </Link>
                    ),
                  },
                  { title: "Format", className: "optional", cell: (one) => FORMATS[one.format] },
                  { title: "Ruleset", className: "optional", cell: (one) => one.ruleset },
                  { title: "Entrants", className: "number", cell: (one) => one.entrants },
                  {
                    title: "Status",
                    cell: (one) => (
                      <span className={one.status === "open" ? "label accent" : "label"}>
                        {progress(one)}
                      </span>
                    ),
                  },
                ]}
              />
              <Pager cursor={cursor} next={next_before_id} />
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
