import { Link, useLocation } from "wouter";
import { keepCredentials, useMe } from "../api/client";
import { useFeedConnected } from "../api/live";
import { SignInLink } from "../parts/links";

const SECTIONS = ["hills", "duels", "seasons", "ladder", "tournaments", "workbench"];

export function Masthead() {
  const [path] = useLocation();
  const me = useMe().data;
  const connected = useFeedConnected();
  return (
    <header className="masthead">
      <Link href="/" className="brand">
        core<b>wars</b>
      </Link>
      <nav aria-label="Sections">
        {[...SECTIONS, ...(me?.role === "admin" ? ["admin"] : [])].map((name) => (
          <Link
            key={name}
            href={`/${name}`}
            aria-current={path.startsWith(`/${name}`) ? "page" : undefined}
          >
            {name}
          </Link>
        ))}
      </nav>
      <div className="row">
        <span className={connected ? "feed on" : "feed"} role="status">
          {connected ? "live" : "offline"}
        </span>
        {me?.name ? (
          <>
            <Link href={`/players/${me.name}`} className="name">
              {me.name}
            </Link>
            <button onClick={() => keepCredentials(null)}>Sign out</button>
          </>
        ) : (
          path !== "/sign-in" && <SignInLink />
        )}
      </div>
    </header>
  );
}
