import { Component, useEffect, type ReactNode } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { deferred } from "../parts/deferred";
import { Page } from "../parts/layout";
import { Empty } from "../parts/states";
import { Masthead } from "./Masthead";

const VIEWS = {
  "/": deferred(() => import("../views/home/Home")),
  "/hills": deferred(() => import("../views/hill/Hills")),
  "/hills/:name": deferred(() => import("../views/hill/Hill")),
  "/ladder/:ruleset?": deferred(() => import("../views/ladder/Ladder")),
  "/tournaments": deferred(() => import("../views/tournament/Tournaments")),
  "/tournaments/:id": deferred(() => import("../views/tournament/Tournament")),
  "/players/:name": deferred(() => import("../views/profile/Player")),
  "/warriors/:id": deferred(() => import("../views/profile/Warrior")),
  "/matches/:id": deferred(() => import("../views/match/Match")),
  "/duels": deferred(() => import("../views/duel/Duels")),
  "/duels/:id": deferred(() => import("../views/duel/Duel")),
  "/bots": deferred(() => import("../views/bots/Bots")),
  "/bots/:id": deferred(() => import("../views/bots/Bot")),
  "/seasons": deferred(() => import("../views/season/Seasons")),
  "/seasons/:id": deferred(() => import("../views/season/ControlRoom")),
  "/workbench": deferred(() => import("../views/workbench/Workbench")),
  "/admin/:section?": deferred(() => import("../views/admin/Admin")),
  "/sign-in": deferred(() => import("../views/account/SignIn")),
};

export function App() {
  const [path] = useLocation();
  useEffect(() => void scrollTo(0, 0), [path]);
  return (
    <>
      <a className="skip" href="#view">
        Skip to the content
      </a>
      <Masthead />
      <main id="view" tabIndex={-1}>
        <Crash key={path}>
          <Switch>
            {Object.entries(VIEWS).map(([pattern, View]) => (
              <Route key={pattern} path={pattern}>
                <View />
              </Route>
            ))}
            <Page title="Empty core" kind="404">
              <Empty>
                Nothing is loaded at this address. <Link href="/">Back to the arena</Link>
              </Empty>
            </Page>
          </Switch>
        </Crash>
      </main>
    </>
  );
}

/** Mostly met by a tab that was open during an upgrade, whose scripts are gone. */
class Crash extends Component<{ children: ReactNode }> {
  state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <p className="state failure" role="alert">
        This view could not be shown. <button onClick={() => location.reload()}>Reload</button>
      </p>
    );
  }
}
