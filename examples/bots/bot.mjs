// A duel bot with no dependencies: an imp that stops to bomb the enemy processes it sees.
//
//   COREWARS_URL=http://127.0.0.1:8000 COREWARS_TOKEN=... node bot.mjs [OPPONENT]
//
// Node 20 needs --experimental-websocket. The messages' schema is at /api/duels/schema.

const { COREWARS_URL = "http://127.0.0.1:8000", COREWARS_TOKEN: token } = process.env;
const JOIN = { type: "join", name: "Stalker", warrior: "mov 0, 1", opponent: process.argv[2] };
const MAX_RETRIES = 10;

// By address. An observation brings only the cells that have changed.
const owners = new Map();
// Set by the first game's start, after which a new connection resumes and does not join afresh.
let coreSize;
let retries = 0;

function orders({ processes: [[id, address]], enemies }) {
  if (enemies.length === 0) return [];
  // An imp owns the trail behind it, which makes room for a gun.
  const gun = address - 4;
  const code = [
    `mov 3, ${enemies[0] - gun}`, // operands count from the instruction itself
    "djn -1, #20",
    "jmp 2", // back to the imp
    "dat 0, 0",
  ];
  if (code.some((_, line) => owners.get((gun + line + coreSize) % coreSize) !== "me")) return [];
  return [
    ...code.map((instruction, line) => ({ op: "write", address: gun + line, instruction })),
    { op: "redirect", process: id, address: gun },
  ];
}

function connect() {
  const socket = new WebSocket(new URL("/ws/duel", COREWARS_URL.replace(/^http/, "ws")));
  const send = (message) => socket.send(JSON.stringify({ v: 1, ...message }));

  socket.onopen = () => send({ ...JOIN, token, resume: coreSize !== undefined });
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    retries = 0;
    if (message.type === "start") {
      coreSize = message.rules.core_size;
    } else if (message.type === "obs") {
      if (message.full) owners.clear();
      for (const [address, owner] of message.cells) owners.set(address, owner);
      send({ type: "act", tick: message.tick, actions: orders(message) });
    } else if (message.type === "end") {
      console.log(`duel ${message.duel_id}: ${message.result} by ${message.reason}`);
    } else if (message.type === "error") {
      fail(message.message);
    }
  };
  socket.onclose = socket.onerror = ({ reason }) => {
    socket.onclose = socket.onerror = null;
    if (reason === "finished") return;
    if (++retries > MAX_RETRIES) fail(`cannot reach ${COREWARS_URL}`);
    setTimeout(connect, 100 * retries);
  };
}

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

connect();
