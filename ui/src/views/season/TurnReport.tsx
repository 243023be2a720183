import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { Panel } from "../../parts/layout";
import { contendersOf, points, type Season, type Turn } from "./model";
import { Terms } from "./Rules";
import css from "./season.module.css";
import { Who } from "./Who";

interface Props {
  season: Season;
  turn: Turn;
}

export function TurnReport({ season, turn }: Props) {
  return (
    <Panel title={`Turn ${turn.turn}`}>
      <ul className={css.entries}>
        {contendersOf(season).map(({ name }) => (
          <Entry key={name} season={season} turn={turn} name={name} />
        ))}
      </ul>
      <ol className={css.battles}>
        {turn.battles.map((battle) => (
          <Battle key={battle.match_id} season={season} turn={turn} battle={battle} />
        ))}
      </ol>
      <Terms terms={turn.rules} />
    </Panel>
  );
}

function Entry({ season, turn, name }: Props & { name: string }) {
  const { scores, behaviours, reasons, timeouts, submitted, alliances } = turn;
  const [score, behaviour] = [scores[name], behaviours[name]];
  const ally = alliances.find((pair) => pair.includes(name))?.find((one) => one !== name);
  return (
    <li>
      <p className={css.split}>
        <Who season={season} name={name} />
        <b>{score && `+${points(score.points ?? 0)}`}</b>
      </p>
      {timeouts.includes(name) ? (
        <p>
          <span className={`tag ${css.alarm}`}>TIMEOUT</span> Forfeits to every rival.
        </p>
      ) : Object.hasOwn(reasons, name) ? (
        <p dir="auto">{reasons[name]}</p>
      ) : (
        <p className="dim">{submitted.includes(name) ? "Sealed until the lock." : "Waiting."}</p>
      )}
      {score && behaviour && (
        <div className={`dim ${css.small}`}>
          <p>
            <span className="tag">{behaviour.style}</span> {behaviour.processes}{" "}
            {behaviour.processes === "one" ? "process" : "processes"}, {behaviour.reach} reach
            {!behaviour.survives_alone && ", dies alone"}
          </p>
          <p>
            pairs {points(score.pairs ?? 0)} · melee {points(score.melee ?? 0)}
            {!!score.bounty && ` · bounty ${points(score.bounty)}`}
          </p>
        </div>
      )}
      {ally && (
        <p className={css.small}>
          Allied with <Who season={season} name={ally} />
        </p>
      )}
    </li>
  );
}

function Battle({ season, turn, battle }: Props & { battle: Schema["Battle"] }) {
  const { match_id, seats, melee } = battle;
  const [first = "", second = ""] = seats;
  const record = turn.scores[first]?.against?.[second];
  const rounds = (name: string, wins?: number) => (
    <span className={css.split}>
      <Who season={season} name={name} />
      <b>{wins !== undefined && `${wins} won`}</b>
    </span>
  );
  return (
    <li>
      <Link href={`/matches/${match_id}`}>
        <span className={`label ${css.split}`}>
          <span>Match {match_id}</span>
          <span>
            {turn.failed.includes(match_id)
              ? "failed: counts as ties"
              : melee
                ? "melee"
                : record && `${record.ties} tied`}
          </span>
        </span>
        {melee ? (
          <span className="row">
            {seats.map((name) => (
              <Who key={name} season={season} name={name} />
            ))}
          </span>
        ) : (
          <>
            {rounds(first, record?.wins)}
            {rounds(second, record?.losses)}
          </>
        )}
      </Link>
    </li>
  );
}
