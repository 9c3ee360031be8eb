// The step's sentences, the expert's advice, and the lists that jump to a step.
function withSeatsColoured(sentence) {
  return sentence.split(/\b([Ss]eat [1-6])\b/).map((part, at) => {
    return at % 2 ? html("b", { class: `who seat${part.at(-1) - 1}` }, part) : part;
  });
}

function adviceInWords({ seat, chosen, better, chances }) {
  const [low, high] = chances.map((chance) => percent(chance));
  return `In seat ${seat + 1}'s place, the expert would ${better} (about ${high} to win), and not ${chosen} (${low}).`;
}

function drawStory(frame) {
  const round = Math.ceil(frame.turn / seats.length);
  const heading = frame.turn ? `Turn ${frame.turn} · round ${round} · seat ${frame.seat + 1}` : "Set-up";
  byId("story").className = frame.turn ? `seat${frame.seat}` : "";
  byId("turn").textContent = heading;
  byId("told").replaceChildren(...frame.told.map((each) => html("p", {}, ...withSeatsColoured(each))));
  byId("advice").hidden = !frame.advice;
  byId("advice").replaceChildren(...withSeatsColoured(frame.advice ? adviceInWords(frame.advice) : ""));
  byId("story").scrollTop = 0;
}

function swingInWords({ seat, before, after }) {
  return `seat ${seat + 1} ${after > before ? "rises" : "falls"} from ${percent(before)} to ${percent(after)}`;
}

function listJumps() {
  const MOST_DISAGREEMENTS = 5;
  const jump = (at, heading, text) => {
    const lead = html("strong", {}, ...withSeatsColoured(`Turn ${frames[at].turn}${heading}. `));
    return html("li", {}, html("button", { type: "button", "data-frame": at }, lead, ...withSeatsColoured(text)));
  };
  byId("turning-points").append(
    ...game.turningPoints.map((point) => jump(point.frame, `: ${swingInWords(point)}`, frames[point.frame].told.join(" "))),
  );
  const cost = (at) => frames[at].advice.chances[1] - frames[at].advice.chances[0];
  const advised = [...frames.keys()].filter((at) => frames[at].advice);
  const worst = advised.sort((a, b) => cost(b) - cost(a)).slice(0, MOST_DISAGREEMENTS);
  const list = byId("disagreements");
  for (const at of worst.sort((a, b) => a - b)) {
    list.append(jump(at, "", adviceInWords(frames[at].advice)));
  }
  if (advised.length > worst.length) {
    list.after(html("p", {}, `These are the costliest of ${advised.length}. Each is a small triangle under the graph.`));
  }
}

if (frames[0].chances) listJumps();
