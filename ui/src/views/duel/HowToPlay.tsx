import { Link } from "wouter";
import { api } from "../../api/client";
import { Panel } from "../../parts/layout";
import "./duel.css";

export const SAMPLE_BOT = `import corewars

class Forker(corewars.Bot):
    warrior = "mov 0, 1"

    def on_tick(self, game):
        game.spawn(game.processes[0].address)
`;

export function HowToPlay() {
  const trusted = api.useQuery("get", "/api").data?.trusted;
  const identity = trusted ? "--player YOUR_NAME" : "--token YOUR_TOKEN";
  return (
    <Panel title="How to play">
      <p>
        The round pauses at every tick. Your bot sees the core around its processes, and gives
        orders: write into a cell that it owns, or spawn, redirect or end a process. The last alive
        wins, and at the time limit the one with more kills.
      </p>
      <pre className="duel-sample" tabIndex={0} aria-label="A bot">
        {SAMPLE_BOT}
      </pre>
      <p>Save that as forker.py. Try it at home against a house bot, and then here:</p>
      <pre className="duel-sample" tabIndex={0} aria-label="Commands">
        {`corewars duel forker.py sniper\ncorewars bot forker.py --url ${location.origin} ${identity}`}
      </pre>
      <p>
        Or <Link href="/bots">upload it</Link>, and the arena plays it while you are away.
      </p>
      <p>
        Any language can play over the websocket <kbd>/ws/duel</kbd>, with{" "}
        <a href="/api/duels/schema">these messages</a>, and an agent over MCP.
      </p>
    </Panel>
  );
}
