// Puts the replay page together.
import { createBoard } from "./board.js";
import { createControls } from "./controls.js";
import { byId } from "./drawing.js";
import { createGraph } from "./graph.js";
import { createPlayers } from "./players.js";
import { drawStory, listJumps } from "./story.js";

// A step holds only the parts of the table that it changed.
function wholeFrames(steps, setup) {
  let table = {};
  return steps.map(({ changed, ...step }) => {
    table = { ...table, ...changed };
    return { ...table, ...step, players: setup.seats.map((_, seat) => table[`seat${seat}`]) };
  });
}

function startReplay({ setup, steps, turningPoints }) {
  const frames = wholeFrames(steps, setup);
  const points = turningPoints.map((point, at) => ({ ...point, letter: String.fromCharCode(65 + at) }));
  const parts = [createBoard(byId("board"), setup), createPlayers(byId("players"), setup), drawStory];
  const moveCursor = createGraph(byId("graph"), frames, points, (at) => goTo(at));
  const goTo = createControls(frames, (at) => {
    for (const draw of parts) draw(frames[at], frames[Math.max(at - 1, 0)]);
    moveCursor(at);
  });
  window.addEventListener("beforeprint", () => (byId("cards-in-full").open = true));
  if (frames[0].chances) listJumps(frames, points);
}

startReplay(JSON.parse(byId("game").textContent));
