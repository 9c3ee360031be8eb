// The step's sentences, the expert's advice, and the lists that jump to a step.
import { byId, html, percent } from "./drawing.js";

function withSeatsColoured(sentence) {
  return sentence.split(/\b([Ss]eat [1-6])\b/).map((part, at) => {
    return at % 2 ? html("b", { class: `who seat${part.at(-1) - 1}` }, part) : part;
  });
}

function adviceInWords({ seat, chosen, better, chances }) {
  const [low, high] = chances.map((chance) => percent(chance));
  return `In seat ${seat + 1}'s place, the expert would ${better} (about ${high} to win), and not ${chosen} (${low}).`;
}

export function drawStory(frame) {
  const round = Math.ceil(frame.turn / frame.players.length);
  const heading = frame.turn ? `Turn ${frame.turn} · round ${round} · seat ${frame.seat + 1}` : "Set-up";
  byId("story").className = frame.turn ? `seat${frame.seat}` : "";
  byId("turn").textContent = heading;
  byId("told").replaceChildren(...frame.told.map((each) => html("p", {}, ...withSeatsColoured(each))));
  byId("advice").hidden = !frame.advice;
  byId("advice").replaceChildren(...withSeatsColoured(frame.advice ? adviceInWords(frame.advice) : ""));
}

function swingInWords({ seat, before, after, takes_lead: takesLead }) {
  const verb = takesLead ? "takes the lead for good, going" : after > before ? "rises" : "falls";
  return `seat ${seat + 1} ${verb} from ${percent(before)} to ${percent(after, after === 1)}`;
}

export function listJumps(frames, turningPoints) {
  const MOST_DISAGREEMENTS = 5;
  const jump = (at, heading, text) => {
    const lead = html("strong", {}, ...withSeatsColoured(`Turn ${frames[at].turn}${heading}. `));
    return html("li", {}, html("button", { type: "button", "data-frame": at }, lead, ...withSeatsColoured(text)));
  };
  byId("turning-points").append(
    ...turningPoints.map((point) => jump(point.frame, `: ${swingInWords(point)}`, frames[point.frame].told.join(" "))),
  );
  const cost = (at) => frames[at].advice.chances[1] - frames[at].advice.chances[0];
  const advised = [...frames.keys()].filter((at) => frames[at].advice);
  const kindOf = (at) => frames[at].advice.chosen.replace(/\d+/g, "");
  const isFirstOfKind = (at, place, all) => all.findIndex((other) => kindOf(other) === kindOf(at)) === place;
  const worst = advised.sort((a, b) => cost(b) - cost(a)).filter(isFirstOfKind).slice(0, MOST_DISAGREEMENTS);
  const list = byId("disagreements");
  for (const at of worst.sort((a, b) => a - b)) {
    list.append(jump(at, "", adviceInWords(frames[at].advice)));
  }
  if (advised.length > worst.length) {
    list.after(html("p", {}, `These are the costliest, one of each kind. All ${advised.length} are small triangles under the graph.`));
  }
}
