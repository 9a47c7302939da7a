// A stand-in for a model server on loopback, for the tests and the benchmark.
import { createServer } from "node:http";

/** A chat completion with this text. */
export const completion = (content, { model = "mock-1", message = {}, ...choice } = {}) => ({
  model,
  choices: [{ message: { role: "assistant", content, ...message }, finish_reason: "stop", ...choice }],
  usage: { prompt_tokens: 100, completion_tokens: 3 },
});

/** The first label of a request's schema that its text mentions, or else the schema's first. */
export function mentioned({ messages, response_format: format }) {
  const labels = format.json_schema.schema.properties.label.enum;
  const text = messages[0].content.split("Text:").at(-1);
  return JSON.stringify({ label: labels.find((label) => text.includes(label)) ?? labels[0] });
}

/**
 * `reply(body, response, request)` gives a completion's text, or a whole body, or nothing if it has answered itself.
 * `routes` gives other paths a body or a status.
 */
export async function mockServer(reply = mentioned, { owner = "somebody", id = "mock", routes = {} } = {}) {
  const mock = { bodies: [], busy: 0, mostBusy: 0 };
  const server = createServer(async (request, response) => {
    const send = (body) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    if (request.url === "/v1/models") return send({ data: [{ id, owned_by: owner }] });
    const route = routes[request.url];
    if (route) return typeof route === "number" ? response.writeHead(route).end() : send(route);
    if (!request.url.startsWith("/v1/")) return response.writeHead(404).end();
    const chunks = [];
    request.on("error", () => {}).on("data", (chunk) => chunks.push(chunk));
    await new Promise((done) => request.on("end", done));
    const body = JSON.parse(Buffer.concat(chunks));
    mock.bodies.push(body);
    mock.mostBusy = Math.max(mock.mostBusy, ++mock.busy);
    const result = await reply(body, response, request);
    mock.busy -= 1;
    if (typeof result === "string") send(completion(result));
    else if (result?.choices ?? result?.data) send(result);
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const base = `http://127.0.0.1:${server.address().port}/v1`;
  const close = () => server.close().closeAllConnections();
  return Object.assign(mock, { base, model: `${base}#mock`, close });
}
