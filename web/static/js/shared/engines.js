// This tab's engines. They live as long as its socket, and each seat does one job at a time.

import { GONE, Refusal } from "./api.js";

const jobs = new Map();
let opened = null;
let lastId = 0;

function connect() {
  opened ??= new Promise((resolve) => {
    const socket = new WebSocket(new URL("api/engines", location.href.split("#")[0].replace(/^http/, "ws")));
    socket.onopen = () => resolve(socket);
    socket.onmessage = (event) => hear(JSON.parse(event.data));
    socket.onclose = () => {
      opened = null;
      for (const job of jobs.values()) job.reject(new Refusal(GONE, true));
      jobs.clear();
    };
  });
  return opened;
}

function hear({ id, seat, lines, answer, error }) {
  const job = jobs.get(seat);
  if (job?.id !== id) return;
  if (lines) return job.onLines(lines);
  jobs.delete(seat);
  if (error) job.reject(new Refusal(error));
  else job.resolve(answer);
}

const send = (message) => connect().then((socket) => socket.send(JSON.stringify(message)));

/** The engine's answer. If the job is stopped, or the seat is given another, the promise never settles. */
export function askEngine(seat, request, onLines = () => {}) {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    jobs.set(seat, { id, resolve, reject, onLines });
    send({ ...request, id, seat });
  });
}

export function stopEngines(seats = [...jobs.keys()]) {
  for (const seat of seats) if (jobs.delete(seat)) send({ id: ++lastId, seat, job: "stop" });
}

export const seatOf = (side) => ["white", "black"][side];
