import { Link } from "wouter";
import { api, refresh, type Schema } from "../../api/client";
import { counted } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { Pager, useCursor } from "../../parts/Pager";
import { Failure, Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { Choice, Field, Form } from "../account/Form";
import { Confirm } from "./Confirm";
import { RulesetChoice } from "./RulesetChoice";

const FORMATS: Schema["Format"][] = ["round_robin", "elimination", "swiss"];

const onSuccess = () => refresh("/api/tournaments");

export function Tournaments() {
  const cursor = useCursor("before");
  const query = { limit: 50, before_id: cursor.before };
  const tournaments = api.useQuery("get", "/api/tournaments", { params: { query } });
  const create = api.useMutation("post", "/api/tournaments", { onSuccess });
  return (
    <>
      <Panel title="New tournament">
        <Form
          action="Create"
          call={create}
          onSubmit={({ text, number, clear }) => {
            const body = {
              name: text("name"),
              format: text("format") as Schema["Format"],
              ruleset: text("ruleset"),
              rounds: number("rounds"),
            };
            create.mutate({ body }, { onSuccess: clear });
          }}
        >
          <Field label="Name" name="name" maxLength={64} required />
          <Choice label="Format" name="format" options={FORMATS} />
          <RulesetChoice />
          <Field label="Rounds" name="rounds" type="number" min={1} placeholder="default" />
        </Form>
      </Panel>
      <Panel title="Tournaments">
        <Loaded query={tournaments}>
          {(page) => (
            <>
              <Table
                rows={page.tournaments}
                rowKey={({ id }) => id}
                empty="There has been no tournament yet."
                columns={[
                  {
                    title: "Name",
                    cell: ({ id, name }) => (
                      <Link href={`/tournaments/${id}`} className="name" title={name}>
                        <bdi>{name}</bdi>
                      </Link>
                    ),
                  },
                  {
                    title: "Format",
                    className: "optional",
                    cell: ({ format }) => format.replace("_", " "),
                  },
                  { title: "Ruleset", className: "optional", cell: ({ ruleset }) => ruleset },
                  { title: "Entrants", className: "number optional", cell: (one) => one.entrants },
                  { title: "Status", cell: ({ status }) => status },
                  { title: "Actions", className: "actions", cell: (one) => <Steps {...one} /> },
                ]}
              />
              <Pager cursor={cursor} next={page.next_before_id} />
            </>
          )}
        </Loaded>
      </Panel>
    </>
  );
}

function Steps({ id, name, status, entrants }: Schema["TournamentBrief"]) {
  const start = api.useMutation("post", "/api/tournaments/{tournament_id}/start", { onSuccess });
  const cancel = api.useMutation("post", "/api/tournaments/{tournament_id}/cancel", { onSuccess });
  const params = { path: { tournament_id: id } };
  if (status === "done" || status === "cancelled") return null;
  return (
    <div className="row">
      {status === "open" && (
        <Confirm
          action="Start"
          question={
            <>
              Start <bdi>{name}</bdi> with {counted(entrants, "entrant")}? Nobody can enter later.
            </>
          }
          onConfirm={() => start.mutate({ params })}
        />
      )}
      <Confirm
        action="Cancel"
        question={
          <>
            End <bdi>{name}</bdi> with no winner? It cannot be resumed.
          </>
        }
        onConfirm={() => cancel.mutate({ params })}
      />
      <Failure error={cancel.error ?? start.error} />
    </div>
  );
}
