import { $, ask, fill, keepDoing, onSubmit, pause, secret } from "./shared.js";

const SIDES = { hit: "held it", low: "was too low", high: "was too high" };
const freshKey = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
const key = secret("fermi-edu key") ?? freshKey();
localStorage.setItem("fermi-edu key", key);
let outside = false;
let roundId = null;
let lastWord = null;

function show(part) {
  outside = part === "join";
  for (const id of ["join", "waiting", "round"]) $(id).hidden = id !== part;
  $("leave").hidden = outside;
}

async function refresh() {
  try {
    draw(await ask("phone", key));
  } catch (error) {
    if (error.status !== 401) throw error;
    show("join");
  }
}

function draw({ round, calibration }) {
  show(round ? "round" : "waiting");
  if (!round) return;
  if (round.id !== roundId) {
    roundId = round.id;
    lastWord = null;
    $("interval").reset();
  }
  const unit = round.unit && ` (${round.unit})`;
  fill({ question: round.question, "low-unit": unit, "high-unit": unit });
  $("interval").hidden = Boolean(round.truth);
  $("result").hidden = !round.truth && !round.given;
  $("result").className = round.side && round.side !== "hit" ? "miss" : "";
  if (round.truth) {
    const detail = round.given ? `Your range, ${round.given}, ${SIDES[round.side]}.` : "You gave no range.";
    fill({ headline: `The answer is ${round.truth} ${round.unit}`, detail });
  } else {
    fill({ headline: `You said ${round.given}`, detail: "You can change it until the answer is revealed." });
  }
  const { hits, given } = calibration;
  fill({ record: given ? `So far, ${hits} of your ${given} held the truth. Aim for nine in ten.` : "" });
}

// Bad Wi-Fi must not lose a range, so it is sent until the board answers or its owner sends another.
async function send(fields, complaint) {
  const range = (lastWord = { ...fields, round: roundId });
  while (range === lastWord) {
    const failure = await ask("interval", key, range).then(() => null, (error) => error);
    if (range !== lastWord) return;
    if (failure?.status) throw failure;
    complaint.textContent = failure ? "Not sent yet. This page will keep trying." : "";
    if (!failure) return refresh().catch(() => {}); // The next poll reports any trouble.
    await pause(1000);
  }
}

$("join").elements.room.value = location.pathname.split("/").pop();
onSubmit("join", (fields) => ask("join", key, fields).then(refresh));
onSubmit("interval", send);
onSubmit("leave", () => confirm("Leave the room, and erase all that it knows of you?") && ask("leave", key).then(refresh));
keepDoing(() => outside || refresh(), 1000);
