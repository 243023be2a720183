import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, http, keepCredentials, result, useMe, type Credentials } from "../../api/client";
import { Page, Panel } from "../../parts/layout";
import { Failure } from "../../parts/states";
import { useParam } from "../../parts/useParam";
import { Field, Form } from "./Form";
import { Invitation } from "./Invitation";

export default function SignIn() {
  const arena = api.useQuery("get", "/api");
  const isPlayer = useMe().data?.role === "player";
  return (
    <Page title="Sign in" kind="Account">
      <div className="columns sign-in">
        <WithToken />
        {arena.data?.trusted && <WithName />}
        {arena.data?.open_registration && !isPlayer && <Register />}
      </div>
      <Failure error={arena.error} retry={arena.refetch} />
    </Page>
  );
}

function WithToken() {
  const signIn = useSignIn();
  return (
    <Panel title="Players and the admin">
      <Form
        action="Sign in"
        call={signIn}
        onSubmit={({ text }) => signIn.mutate(bearer(text("token")))}
      >
        <Field label="Token" name="token" type="password" required autoFocus />
      </Form>
      <p className="dim">
        The host makes one with <code>corewars invite NAME</code>. The admin's own is in{" "}
        <code>admin.token</code>, in the server's data folder. This browser keeps it until you sign
        out.
      </p>
    </Panel>
  );
}

function WithName() {
  const signIn = useSignIn();
  return (
    <Panel title="Among friends">
      <Form
        action="Play"
        call={signIn}
        onSubmit={({ text }) => signIn.mutate({ "x-player": encodeURI(text("name")) })}
      >
        <Field label="Name" name="name" maxLength={40} required />
      </Form>
      <p className="dim">This arena trusts its players: a name will do.</p>
    </Panel>
  );
}

function Register() {
  const register = api.useMutation("post", "/api/register");
  const signIn = useSignIn();
  const invitation = register.data;
  return (
    <Panel title="New here">
      {invitation ? (
        <Invitation invitation={invitation}>
          <button className="primary" onClick={() => signIn.mutate(bearer(invitation.token))}>
            I have saved it
          </button>
        </Invitation>
      ) : (
        <Form
          action="Register"
          call={register}
          onSubmit={({ text }) => register.mutate({ body: { name: text("name") } })}
        >
          <Field label="New player" name="name" maxLength={40} required />
        </Form>
      )}
      <Failure error={signIn.error} />
    </Panel>
  );
}

function useSignIn() {
  const [next] = useParam("next", "/");
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: (headers: Credentials) => result(http.GET("/api/me", { headers })),
    onSuccess: (_, headers) => {
      keepCredentials(headers);
      navigate(onThisSite(next), { replace: true });
    },
  });
}

/** A token may be pasted with its quotes or its whole header, or broken across lines. */
function bearer(pasted: string): Credentials {
  const token = pasted.replace(/^.*\bbearer\s/i, "").replace(/[^\w-]/g, "");
  return { authorization: `Bearer ${token}` };
}

/** One slash and no second: browsers read a backslash as one, and skip tabs and line ends. */
function onThisSite(path: string) {
  return /^\/(?![/\\\s])/.test(path) && !path.startsWith("/sign-in") ? path : "/";
}
