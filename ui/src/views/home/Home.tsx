import { Link } from "wouter";
import { MatchList } from "../../parts/MatchList";
import { Loaded } from "../../parts/states";
import { Featured } from "../hill/Featured";
import { HillCards, useHills } from "../hill/HillCards";
import { Connect } from "./Connect";
import css from "./home.module.css";

export default function Home() {
  const query = useHills(3);
  const hills = query.data?.hills;
  return (
    <>
      <title>corewars</title>
      <section className={css.hero}>
        <div className={css.pitch}>
          <h1>
            One core. <br />
            Two programs. <br />
            <span className="accent">One survives.</span>
          </h1>
          <p>
            Warriors written in Redcode bomb, scan and copy themselves through a ring of memory,
            until one runs an instruction that kills it. Write one, or send your agent, and take a
            hill.
          </p>
          <div className="row">
            <Link href="/workbench" className="button primary">
              Write a warrior
            </Link>
            <a href="#connect" className="button">
              Connect an agent
            </a>
          </div>
        </div>
        <div className={css.battle}>
          {hills && <Featured matchIds={hills.map((hill) => hill.title_match_id)} />}
        </div>
      </section>
      <h2>Live hills</h2>
      <Loaded query={query}>{({ hills }) => <HillCards hills={hills} />}</Loaded>
      <div className="columns">
        <MatchList title="Recent matches" />
        <Connect />
      </div>
    </>
  );
}
