import { useEffect } from "react";
import { Link, Redirect, useLocation, useSearchParams } from "wouter";
import { api, useMe } from "../../api/client";
import { Page } from "../../parts/layout";
import { Empty, Loaded, Loading } from "../../parts/states";
import { SignInLink } from "../../parts/links";
import { Bench, useRules } from "./Bench";
import { openDraft, useDrafts } from "./drafts";
import "./workbench.css";

/** Settles which draft the address means: a named one, a warrior's copy, the latest or a new one. */
export default function Workbench() {
  const [params] = useSearchParams();
  const drafts = useDrafts();
  const warrior = params.get("warrior");
  const draft = drafts.find(({ id }) => id === params.get("draft"));
  if (!warrior && draft) return <Bench key={draft.id} draft={draft} />;
  if (!warrior && drafts[0]) return <Redirect to={addressOf(drafts[0].id)} replace />;
  return (
    <Page title="Workbench">{warrior ? <FromWarrior id={Number(warrior)} /> : <First />}</Page>
  );
}

function addressOf(draft: string) {
  const params = new URLSearchParams(location.search);
  params.delete("warrior");
  params.set("draft", draft);
  return `/workbench?${params}`;
}

function FromWarrior({ id }: { id: number }) {
  const params = { path: { warrior_id: id } };
  const warrior = api.useQuery("get", "/api/warriors/{warrior_id}", { params });
  const signedIn = useMe().data?.name;
  return (
    <>
      <Loaded query={warrior}>
        {({ name, source, ruleset }) =>
          source == null ? (
            <Empty>
              <span>
                The source of <bdi>{name}</bdi> is hidden from you.
              </span>
              {!signedIn && <SignInLink />}
            </Empty>
          ) : (
            <Start text={source} ruleset={ruleset} />
          )
        }
      </Loaded>
      <Link href="/workbench">Back to your draft</Link>
    </>
  );
}

function First() {
  const rulesets = api.useQuery("get", "/api/rulesets");
  return <Loaded query={rulesets}>{(all) => <FromExample ruleset={all.default} />}</Loaded>;
}

function FromExample({ ruleset }: { ruleset: string }) {
  const rules = useRules(ruleset);
  return (
    <Loaded query={rules}>
      {({ examples }) => <Start text={examples[0] ?? ""} ruleset={ruleset} />}
    </Loaded>
  );
}

function Start({ text, ruleset }: { text: string; ruleset: string }) {
  const [, navigate] = useLocation();
  useEffect(() => {
    navigate(addressOf(openDraft(text, ruleset)), { replace: true });
  }, [navigate, text, ruleset]);
  return <Loading />;
}
