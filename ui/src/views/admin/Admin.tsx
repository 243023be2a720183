import { Link, useParams } from "wouter";
import { useMe } from "../../api/client";
import { Page } from "../../parts/layout";
import { Empty, Loaded } from "../../parts/states";
import { SignInLink } from "../../parts/links";
import "./admin.css";
import { Audit } from "./Audit";
import { Hills } from "./Hills";
import { Players } from "./Players";
import { Queue } from "./Queue";
import { Rulesets } from "./Rulesets";
import { Tournaments } from "./Tournaments";

const SECTIONS = [
  { path: "players", title: "Players", View: Players },
  { path: "hills", title: "Hills", View: Hills },
  { path: "rulesets", title: "Rulesets", View: Rulesets },
  { path: "tournaments", title: "Tournaments", View: Tournaments },
  { path: "queue", title: "Queue", View: Queue },
  { path: "audit", title: "Audit log", View: Audit },
];

export default function Admin() {
  const { section = "players" } = useParams<{ section?: string }>();
  const shown = SECTIONS.find(({ path }) => path === section);
  return (
    <Page title={shown?.title ?? "No such section"} kind="Admin">
      <Loaded query={useMe()}>
        {({ role }) =>
          role === "admin" ? (
            <div className="stack admin">
              <nav className="row" aria-label="Administration">
                {SECTIONS.map(({ path, title }) => (
                  <Link
                    key={path}
                    href={`/admin/${path}`}
                    className="button"
                    aria-current={path === section ? "page" : undefined}
                  >
                    {title}
                  </Link>
                ))}
              </nav>
              {shown && <shown.View />}
            </div>
          ) : (
            <Empty>
              Only the admin may come here, with the token in the server's admin.token.
              <SignInLink />
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
