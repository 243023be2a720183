import { Component, lazy, Suspense, useEffect, type ReactNode } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { Page } from "../parts/layout";
import { Empty, Loading } from "../parts/states";
import { Masthead } from "./Masthead";

const VIEWS = {
  "/": lazy(() => import("../views/home/Home")),
  "/hills": lazy(() => import("../views/hill/Hills")),
  "/hills/:name": lazy(() => import("../views/hill/Hill")),
  "/ladder/:ruleset?": lazy(() => import("../views/ladder/Ladder")),
  "/tournaments": lazy(() => import("../views/tournament/Tournaments")),
  "/tournaments/:id": lazy(() => import("../views/tournament/Tournament")),
  "/players/:name": lazy(() => import("../views/profile/Player")),
  "/warriors/:id": lazy(() => import("../views/profile/Warrior")),
  "/matches/:id": lazy(() => import("../views/match/Match")),
  "/duels": lazy(() => import("../views/duel/Duels")),
  "/duels/:id": lazy(() => import("../views/duel/Duel")),
  "/bots": lazy(() => import("../views/bots/Bots")),
  "/bots/:id": lazy(() => import("../views/bots/Bot")),
  "/seasons": lazy(() => import("../views/season/Seasons")),
  "/seasons/:id": lazy(() => import("../views/season/ControlRoom")),
  "/workbench": lazy(() => import("../views/workbench/Workbench")),
  "/admin/:section?": lazy(() => import("../views/admin/Admin")),
  "/sign-in": lazy(() => import("../views/account/SignIn")),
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
          <Suspense fallback={<Loading />}>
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
          </Suspense>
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
