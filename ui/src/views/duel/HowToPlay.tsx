import { Panel } from "../../parts/layout";
import "./duel.css";

const BOT = `import corewars

class Forker(corewars.Bot):
    warrior = "mov 0, 1"

    def on_tick(self, game):
        game.spawn(game.processes[0].address)
`;

export function HowToPlay() {
  return (
    <Panel title="How to play">
      <p>
        The round pauses at every tick. Your bot sees the core around its processes, and gives
        orders: write into a cell that it owns, or spawn, redirect or end a process. The last alive
        wins, and at the time limit the one with more kills.
      </p>
      <pre className="duel-sample" tabIndex={0} aria-label="A bot">
        {BOT}
      </pre>
      <p>Save that as forker.py. Try it at home, and then here with your token:</p>
      <pre className="duel-sample" tabIndex={0} aria-label="Commands">
        {`corewars duel forker.py forker.py\ncorewars bot forker.py --url ${location.origin} --token YOUR_TOKEN`}
      </pre>
      <p>
        Any language can play over the websocket <kbd>/ws/duel</kbd>, with{" "}
        <a href="/api/duels/schema">these messages</a>, and an agent over MCP.
      </p>
    </Panel>
  );
}
