import { useLocation, useParams, useSearchParams } from "wouter";
import { api, type Schema } from "../../api/client";
import { Choices } from "../../parts/Choices";
import { Page, Panel } from "../../parts/layout";
import { Pager, useCursor } from "../../parts/Pager";
import { Loaded } from "../../parts/states";
import { useParam } from "../../parts/useParam";
import { Ratings, subjectOf } from "./Ratings";
import { Trends } from "./Trends";

/** Live duels have a ladder, though they are no ruleset. */
const DUEL = "duel";
const CHARTED = 5;

export default function Ladder() {
  const params = useParams<{ ruleset?: string }>();
  const [, navigate] = useLocation();
  const [search] = useSearchParams();
  const rulesets = api.useQuery("get", "/api/rulesets");
  const go = (ruleset: string, board: string) =>
    navigate(`/ladder/${ruleset}?board=${boardOf(ruleset, board)}`);
  return (
    <Page title="Ladder" kind="Ratings">
      <Loaded query={rulesets}>
        {(known) => {
          const ruleset = params.ruleset ?? known.default;
          const names = [...known.rulesets.map(({ name }) => name), DUEL];
          const board = boardOf(ruleset, search.get("board"));
          return (
            <>
              <div className="row" style={{ justifyContent: "space-between" }}>
                <Choices
                  label="Ruleset"
                  options={names}
                  chosen={ruleset}
                  choose={(one) => go(one, board)}
                />
                <Choices
                  label="Board"
                  options={boardsOf(ruleset)}
                  chosen={board}
                  choose={(one) => go(ruleset, one)}
                />
              </div>
              <Board ruleset={ruleset} board={board} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

const boardsOf = (ruleset: string) =>
  [ruleset === DUEL ? "bots" : "warriors", "players", "models"] as const;

function boardOf(ruleset: string, asked: string | null) {
  const boards = boardsOf(ruleset);
  return boards.find((one) => one === asked) ?? boards[0];
}

function Board({ ruleset, board }: { ruleset: string; board: Schema["Board"] }) {
  const cursor = useCursor("below");
  const [chart, setChart] = useParam("chart");
  const query = api.useQuery("get", "/api/ladder/{ruleset}", {
    params: { path: { ruleset }, query: { board, limit: 25, before_id: cursor.before } },
  });
  return (
    <Loaded query={query}>
      {(ladder) => {
        const rows = ladder[board] ?? [];
        const subjects = rows.map(subjectOf);
        const picked = subjects.indexOf(chart);
        return (
          <>
            {rows.length > 0 && (
              <Panel
                title="Over time"
                aside={
                  <span className="label">
                    Estimated skill
                    {picked < 0 && rows.length > 1
                      ? `: the first ${Math.min(CHARTED, rows.length)}`
                      : ", ± one sigma"}
                  </span>
                }
              >
                <Trends
                  ruleset={ruleset}
                  board={board}
                  subjects={picked < 0 ? subjects.slice(0, CHARTED) : [chart]}
                />
              </Panel>
            )}
            <Panel title={`${ruleset} ${board}`}>
              <Ratings
                board={board}
                rows={rows}
                ofDuels={ruleset === DUEL}
                picked={picked}
                pick={(index) => setChart(index === picked ? "" : (subjects[index] ?? ""))}
              />
              <Pager
                cursor={cursor}
                next={ladder.next_before_ids[board]}
                labels={["Top", "Lower"]}
              />
            </Panel>
          </>
        );
      }}
    </Loaded>
  );
}
