import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, type Schema } from "../../api/client";
import { Page, Panel } from "../../parts/layout";
import { Pager, useCursor } from "../../parts/Pager";
import { Empty, Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { HowToRun } from "./HowToRun";
import { changeText, contendersOf, figures, percent, PHASES, points } from "./model";
import { Terms } from "./Rules";
import css from "./season.module.css";
import { Who } from "./Who";

type Brief = Schema["SeasonBrief"];

export default function Seasons() {
  const cursor = useCursor("before");
  const query = api.useQuery(
    "get",
    "/api/seasons",
    { params: { query: { limit: 6, before_id: cursor.before } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page title="Seasons" kind="Sealed turns, under rules that change">
      <Loaded query={query}>
        {({ seasons, next_before_id }) =>
          seasons.length ? (
            <>
              <div className={css.cards}>
                {seasons.map((season) => (
                  <Card key={season.season_id} season={season} />
                ))}
              </div>
              <Generations seasons={seasons} />
              <Pager cursor={cursor} next={next_before_id} />
            </>
          ) : (
            <Empty>No season has been played.</Empty>
          )
        }
      </Loaded>
      <HowToRun />
    </Page>
  );
}

function SeasonLink({ season_id, name }: Brief) {
  return (
    <Link href={`/seasons/${season_id}`} className="name" title={name}>
      <bdi>{name}</bdi>
    </Link>
  );
}

function Card({ season }: { season: Brief }) {
  const { season_id, generation, phase, turn, turns, winners } = season;
  const seats = contendersOf(season).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  return (
    <Panel
      title={`Season ${season_id} · generation ${generation}`}
      aside={
        <span className="tag">
          {PHASES[phase]} · {turn}/{turns}
        </span>
      }
    >
      <p className={css.title}>
        <SeasonLink {...season} />
      </p>
      <ol className={css.list}>
        {seats.map(({ name, score }) => (
          <li key={name} className={css.split}>
            <Who season={season} name={name} />
            <span>
              {winners.includes(name) && <span className={`tag ${css.lamp}`}>winner</span>}{" "}
              {points(score ?? 0)}
            </span>
          </li>
        ))}
      </ol>
      <Terms terms={season.base_rules} />
    </Panel>
  );
}

function Generations({ seasons }: { seasons: Brief[] }) {
  return (
    <Panel
      title="Generations compared"
      className={css.compared}
      aside={<span className="label">Mean telemetry</span>}
    >
      <Table
        rows={seasons}
        rowKey={({ season_id }) => season_id}
        empty={null}
        columns={[
          { title: "Gen", className: "number", cell: ({ generation }) => generation },
          { title: "Season", cell: (season) => <SeasonLink {...season} /> },
          {
            title: "Base rules",
            cell: ({ inherited }) => ["94nop", ...inherited.map(changeText)].join(", "),
          },
          {
            title: "Winner",
            cell: (season) =>
              season.winners.map((name) => (
                <p key={name}>
                  <Who season={season} name={name} />
                </p>
              )),
          },
          ...figures.map(([figure, title]) => ({
            title,
            className: "number",
            cell: ({ mean_telemetry: { [figure]: mean } }: Brief) =>
              mean === undefined ? "–" : percent(mean),
          })),
        ]}
      />
    </Panel>
  );
}
