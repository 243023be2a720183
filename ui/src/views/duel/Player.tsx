import { useMemo } from "react";
import type { Schema } from "../../api/client";
import { usePlayback, useRest, type Pace } from "../../battle/playback";
import { Badge, letterOf } from "../../battle/seats";
import { Transport } from "../../battle/Transport";
import { useKeys } from "../../battle/useKeys";
import { naturalOf, useParam } from "../../parts/useParam";
import { Charts } from "./Charts";
import { DuelCore } from "./DuelCore";
import type { Scene } from "./scenes";
import { SidePanel } from "./SidePanel";
import { sightsOf, type Viewer } from "./sight";
import "../../battle/battle.css";
import "./duel.css";

interface Props {
  duel: Schema["DuelView"];
  scenes: readonly Scene[];
}

const TICKS: Pace = { unit: "Tick", speeds: [1, 2, 4, 8, 16, 32], easy: 2, leap: 5 };
const VIEWERS: Viewer[] = [null, 0, 1];
const keyOf = (viewer: Viewer) => (viewer === null ? "" : letterOf(viewer).toLowerCase());

/** A finished duel, tick by tick. */
export function Player({ duel, scenes }: Props) {
  const [tick, setTick] = useParam("tick");
  const [fog, setFog] = useParam("fog");
  const [shape, setShape] = useParam("core", "ring");
  const viewer = VIEWERS.find((one) => keyOf(one) === fog) ?? null;
  const sights = useMemo(() => sightsOf(scenes, viewer), [scenes, viewer]);
  // The ticks before the first orders have no scene.
  const first = scenes[0]!.tick;
  const asked = naturalOf(tick);
  const playback = usePlayback(
    scenes.length - 1,
    asked === undefined ? asked : asked - first,
    TICKS,
  );
  useRest(playback, (at) => setTick(at === null ? "" : String(first + at)));
  const isGrid = shape === "grid";
  const reshape = () => setShape(isGrid ? "ring" : "grid");
  useKeys({ g: reshape, t: () => setFog(""), a: () => setFog("a"), b: () => setFog("b") });

  const sight = sights[playback.cycle]!;
  const names = useMemo(() => duel.sides.map(({ name }) => name), [duel.sides]);
  const isOver = playback.cycle === playback.length;
  const firstKill = sights.findIndex(({ sides }) => sides.some(({ inside }) => inside?.kills));
  const jumps = [{ label: "First kill", key: "f", cycle: firstKill < 0 ? undefined : firstKill }];
  return (
    <div className="battle">
      <div className="battle-stage duel">
        <div className="battle-centre">
          <DuelCore
            duel={duel}
            sight={sight}
            viewer={viewer}
            isOver={isOver}
            shape={isGrid ? "grid" : "ring"}
          />
          <Transport playback={playback} first={first} jumps={jumps}>
            <button title="G" aria-pressed={isGrid} onClick={reshape}>
              Grid
            </button>
          </Transport>
          <div className="row battle-foot">
            <div className="row duel-fog" role="group" aria-label="Seen by">
              {VIEWERS.map((one) => (
                <button
                  key={keyOf(one)}
                  title={keyOf(one).toUpperCase() || "T"}
                  aria-pressed={one === viewer}
                  onClick={() => setFog(keyOf(one))}
                >
                  {one === null ? (
                    "Whole truth"
                  ) : (
                    <>
                      Fog of <Badge seat={one} />
                    </>
                  )}
                </button>
              ))}
            </div>
            <p
              className="battle-status"
              role="status"
              aria-live={playback.playing ? "off" : "polite"}
            >
              Tick {sight.tick} of {sights.at(-1)!.tick}
              {isOver && (
                <b>
                  :{" "}
                  {duel.winner == null ? (
                    "a draw"
                  ) : (
                    <>
                      <bdi>{names[duel.winner]}</bdi> wins
                    </>
                  )}
                </b>
              )}
            </p>
          </div>
        </div>
        {names.map((name, seat) => (
          <SidePanel
            key={seat}
            seat={seat}
            name={name}
            sight={sight}
            won={isOver && duel.winner === seat}
          />
        ))}
      </div>
      <Charts names={names} sights={sights} tick={sight.tick} />
      <p className="dim optional battle-keys">
        <kbd>Space</kbd> play <kbd>←</kbd> <kbd>→</kbd> step, by {TICKS.leap} with <kbd>Shift</kbd>{" "}
        <kbd>Home</kbd> rewind <kbd>End</kbd> result <kbd>F</kbd> first kill <kbd>T</kbd> truth{" "}
        <kbd>A</kbd> <kbd>B</kbd> fog <kbd>G</kbd> grid
      </p>
    </div>
  );
}
