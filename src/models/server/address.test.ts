import { expect, test } from "vitest";
import { keyFor, parseAddress, whatLeaves } from "./address.ts";

const leaving = (name) => whatLeaves(parseAddress(name));

test.each(["localhost:8000", "LOCALHOST", "127.0.0.1:1", "127.8.9.1", "[::1]:80", "127.1"])(
  "%s is this machine",
  (host) => expect(leaving(`http://${host}/v1#m`)).toBeUndefined(),
);

test.each(["gpu.example", "localhost.example", "127.0.0.1.example", "192.0.2.7:8000", "0.0.0.0", "[2001:db8::1]"])(
  "%s is not, and the message says what would go there",
  (host) =>
    expect(leaving(`http://localhost/v1,http://${host}/v1#m`)).toMatch(
      /each text or patient's record.*sent to \S+ \(unencrypted\)\./,
    ),
);

test("a model that a local server passes on is remote too", () =>
  expect(leaving("http://localhost:11434/v1#gpt-oss:120b-cloud")).toContain("Ollama's cloud"));

test.each([
  ["http://a.example:1#org/m", { replicas: ["http://a.example:1/v1"], model: "org/m", kind: "language" }],
  [
    "https://a.example/openai/v1/,http://b.example/v1/chat/completions#m",
    { replicas: ["https://a.example/openai/v1", "http://b.example/v1"] },
  ],
  ["http://a.example/v1/embeddings#m", { replicas: ["http://a.example/v1"], kind: "encoder" }],
  ["http://a.example/v1#text-embedding-3-small", { kind: "encoder" }],
])("%s is read", (name, expected) => expect(parseAddress(name)).toMatchObject(expected));

test.each(["http://me:hunter2@localhost/v1#m", "http://localhost/v1?key=hunter2#m"])(
  "%s is refused, and not repeated",
  (name) => expect(() => parseAddress(name)).toThrow(/^(?!.*hunter2).*COLDREAD_API_KEY/),
);

test("a provider's key goes to no other host", () => {
  const keys = { OPENAI_API_KEY: "o", AZURE_OPENAI_API_KEY: "a" };
  const hosts = [
    "api.openai.com",
    "lab.openai.azure.com",
    "localhost",
    "gpu.example",
    "api.openai.com.example",
    "vm.cloudapp.azure.com",
  ];
  expect(hosts.map((host) => keyFor(`https://${host}/v1`, keys))).toEqual([
    "o",
    "a",
    "o",
    undefined,
    undefined,
    undefined,
  ]);
  expect(keyFor("https://gpu.example/v1", { ...keys, COLDREAD_API_KEY: "c" })).toBe("c");
});
