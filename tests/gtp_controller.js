// Has Sabaki's controller run games between two copies of an engine. Prints them as JSON.
const { Controller } = require("@sabaki/gtp");

const [program, games, ...options] = process.argv.slice(2);

async function ask(engine, name, ...args) {
  const { content, error } = await engine.sendCommand({ name, args });
  if (error) throw new Error(`${name}: ${content}`);
  return content;
}

async function play(engines) {
  for (const engine of engines) {
    await ask(engine, "boardsize", "7");
    await ask(engine, "clear_board");
    await ask(engine, "komi", "6.5");
    await ask(engine, "time_settings", "2", "0", "0");
  }
  const moves = [];
  while (moves.slice(-2).join() !== "pass,pass") {
    const side = moves.length % 2;
    const reply = await ask(engines[side], side ? "genmove" : "lz-genmove_analyze", "BW"[side]);
    moves.push(reply.split(/\s/).pop());
    await ask(engines[1 - side], "play", "BW"[side], moves.at(-1));
  }
  return { moves, scores: await Promise.all(engines.map((engine) => ask(engine, "final_score"))) };
}

async function main() {
  const engines = options.map((option) => new Controller(program, ["--set", option]));
  engines.forEach((engine) => engine.start());
  const played = [];
  while (played.length < games) {
    played.push(await play(engines));
    engines.reverse();
  }
  await Promise.all(engines.map((engine) => engine.stop()));
  console.log(JSON.stringify(played));
}

main();
