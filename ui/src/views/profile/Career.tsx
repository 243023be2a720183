import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { Choices } from "../../parts/Choices";
import { counted, whole } from "../../parts/format";
import { Facts, Panel } from "../../parts/layout";
import { HillLink, WarriorLink } from "../../parts/links";
import { Empty, Loaded } from "../../parts/states";
import { Table } from "../../parts/Table";
import { useParam } from "../../parts/useParam";
import { ratingQuery, Trends } from "../ladder/Trends";

export function Seats({ profile }: { profile: Schema["Profile"] }) {
  return (
    <Panel title="On the hills">
      <Table
        rows={profile.seats}
        rowKey={(seat) => `${seat.hill} ${seat.warrior_id}`}
        empty="On no hill now."
        columns={[
          { title: "Hill", cell: (seat) => <HillLink name={seat.hill} /> },
          { title: "#", className: "number", cell: (seat) => seat.rank },
          {
            title: "Warrior",
            className: "grow",
            cell: (seat) => <WarriorLink id={seat.warrior_id} name={seat.name} />,
          },
          { title: "Score", className: "number", cell: (seat) => seat.score.toFixed(1) },
        ]}
      />
      {profile.more_seats && (
        <p className="dim">And {counted(profile.more_seats, "lower seat")}.</p>
      )}
    </Panel>
  );
}

interface Subject {
  board: Schema["Board"];
  subject: string;
}

export function Rating({ rulesets, ...subject }: Subject & { rulesets: readonly string[] }) {
  const [asked, choose] = useParam("ruleset");
  const ruleset = rulesets.includes(asked) ? asked : rulesets[0];
  return (
    <Panel title="Rating">
      {ruleset ? (
        <>
          {rulesets.length > 1 && (
            <Choices label="Ruleset" options={rulesets} chosen={ruleset} choose={choose} />
          )}
          <Figures ruleset={ruleset} {...subject} />
        </>
      ) : (
        <Empty>No rated game yet.</Empty>
      )}
    </Panel>
  );
}

function Figures({ ruleset, board, subject }: Subject & { ruleset: string }) {
  return (
    <Loaded query={useQuery(ratingQuery(ruleset, board, subject))}>
      {({ rank, rating, mu, sigma, games, provisional }) => (
        <>
          <Facts
            facts={{
              Rank: (
                <Link href={`/ladder/${ruleset}?board=${board}`}>
                  #{rank} in {ruleset}
                </Link>
              ),
              Rating: (
                <>
                  {rating.toFixed(1)} {provisional && <span className="tag">provisional</span>}
                </>
              ),
              Skill: `${mu.toFixed(1)} ± ${sigma.toFixed(1)}`,
              Games: whole(games),
            }}
          />
          <Trends ruleset={ruleset} board={board} subjects={[subject]} />
        </>
      )}
    </Loaded>
  );
}
