import { useQueries } from "@tanstack/react-query";
import { api, type Schema } from "../../api/client";
import { colourOf } from "../../parts/colours";
import { moment } from "../../parts/format";
import { Legend, LineChart, type Series } from "../../parts/LineChart";
import { Failure, Loading } from "../../parts/states";

const GAMES = 200;

export function ratingQuery(ruleset: string, board: Schema["Board"], subject: string) {
  return api.queryOptions("get", "/api/ladder/{ruleset}/{board}", {
    params: { path: { ruleset, board }, query: { subject, limit: GAMES } },
  });
}

const idOf = (game: Schema["RatingHistory"]["history"][number]) =>
  game.match_id ?? game.duel_id ?? 0;

interface Props {
  ruleset: string;
  board: Schema["Board"];
  subjects: readonly string[];
}

/** Spaced by game and not by the clock, since an entry plays dozens in one second. */
export function Trends({ ruleset, board, subjects }: Props) {
  const results = useQueries({ queries: subjects.map((one) => ratingQuery(ruleset, board, one)) });
  const ratings = results.flatMap(({ data }) => data ?? []);
  const failed = results.find(({ data, error }) => error && !data);
  if (failed) return <Failure error={failed.error} retry={failed.refetch} />;
  if (!ratings.length) return <Loading />;

  const games = ratings.flatMap(({ history }) => history).sort((a, b) => idOf(a) - idOf(b));
  const times = new Map(games.map((game) => [idOf(game), game.at]));
  const steps = new Map([...times.keys()].map((id, step) => [id, step]));
  const moments = [...times.values()];
  const series = ratings.map(({ name, history, mu, sigma }, index): Series => {
    const point = (step: number, skill: { mu: number; sigma: number }) =>
      // Several bands would only muddy each other.
      ratings.length > 1
        ? ([step, skill.mu] as const)
        : ([step, skill.mu, skill.mu - skill.sigma, skill.mu + skill.sigma] as const);
    const past = history.map((game) => point(steps.get(idOf(game)) ?? 0, game));
    past.sort(([a], [b]) => a - b);
    return { name, colour: colourOf(index), points: [...past, point(steps.size, { mu, sigma })] };
  });
  return (
    <>
      <LineChart
        label="Estimated skill, game by game"
        series={series}
        height="15rem"
        formatX={(step) => (moments[step] ? moment(moments[step]) : "now")}
        formatY={(skill) => skill.toFixed(0)}
      />
      {series.length > 1 && <Legend series={series} />}
    </>
  );
}
