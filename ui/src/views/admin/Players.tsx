import { useState } from "react";
import { api, refresh, type Schema } from "../../api/client";
import { counted, moment } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { PlayerLink } from "../../parts/links";
import { Pager, useCursor } from "../../parts/Pager";
import { Failure, Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { Field, Form } from "../account/Form";
import { Invitation } from "../account/Invitation";
import { Confirm } from "./Confirm";

type Invite = (invitation: Schema["Invitation"]) => void;

// Everyone else, a season's seats too, has tokens that the admin manages.
const RESERVED: Schema["Role"][] = ["admin", "house"];

export function Players() {
  const cursor = useCursor("before");
  const query = { limit: 50, before_id: cursor.before };
  const players = api.useQuery("get", "/api/players", { params: { query } });
  // Each stays until it is put away: a token that the next one replaced would be lost.
  const [invitations, setInvitations] = useState<Schema["Invitation"][]>([]);
  const invite: Invite = (invitation) => {
    setInvitations((shown) => [invitation, ...shown]);
    scrollTo(0, 0);
    void refresh("/api/players");
  };
  const create = api.useMutation("post", "/api/players", { onSuccess: invite });
  return (
    <>
      <Panel title="Invite a player">
        <Form
          action="Invite"
          call={create}
          onSubmit={({ text, clear }) =>
            create.mutate({ body: { name: text("name") } }, { onSuccess: clear })
          }
        >
          <Field label="Name" name="name" maxLength={40} required />
        </Form>
        {invitations.map((one) => (
          <Invitation key={one.token} invitation={one}>
            <button onClick={() => setInvitations(invitations.filter((other) => other !== one))}>
              Done
            </button>
          </Invitation>
        ))}
      </Panel>
      <Panel title="Players">
        <Loaded query={players}>
          {(page) => (
            <>
              <Table
                rows={page.players}
                rowKey={({ name }) => name}
                empty="Nobody is here."
                columns={[
                  { title: "Name", cell: ({ name }) => <PlayerLink name={name} /> },
                  { title: "Role", className: "optional", cell: ({ role }) => role },
                  { title: "Model", className: "optional", cell: ({ model }) => model },
                  { title: "Joined", className: "optional", cell: (one) => moment(one.created_at) },
                  { title: "Tokens", className: "number", cell: ({ tokens }) => tokens },
                  {
                    title: "Actions",
                    className: "actions",
                    cell: (one) =>
                      !RESERVED.includes(one.role) && <Tokens player={one} invite={invite} />,
                  },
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

function Tokens({ player, invite }: { player: Schema["PlayerBrief"]; invite: Invite }) {
  const { name, tokens } = player;
  const issue = api.useMutation("post", "/api/players/{name}/tokens", { onSuccess: invite });
  const revoke = api.useMutation("delete", "/api/players/{name}/tokens", {
    onSuccess: () => refresh("/api/players"),
  });
  const params = { path: { name } };
  return (
    <div className="row">
      <button disabled={issue.isPending} onClick={() => issue.mutate({ params })}>
        New token
      </button>
      {tokens > 0 && (
        <Confirm
          action="Revoke"
          question={`Stop ${name}'s ${counted(tokens, "token")} from working? Their warriors stay.`}
          onConfirm={() => revoke.mutate({ params })}
        />
      )}
      <Failure error={issue.error ?? revoke.error} />
    </div>
  );
}
