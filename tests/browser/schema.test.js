// docs/schema/bench.schema.json against the files that each command really writes.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const Ajv = require("ajv/dist/2020");
const { shell, write } = require("./support.js");
const schema = require("../../docs/schema/bench.schema.json");

write(
  "s/wall.lua",
  `scene { duration = 0.5, presets = {"low", "high"} }
   box { size = {1, 1, 1}, position = {0, 0.5, 0}, grounded = true }
   blast { time = 0.1, position = {0, 1, 0}, radius = 2, damage = param("damage", 20) }
   measure { name = "blast", from = 0.1, to = 0.3 }
   budget { preset = "high", p99_ms = 1000, work = 1 }
   screenshot { time = 0.2, name = "shot", size = {64, 48} }`,
);
write("s/idle.lua", "scene { duration = 0, presets = {'low'} }");
write("s/broken.lua", "scene {");
write("game.csv", "Application,ProcessID,SwapChainAddress,MsBetweenPresents\ngame.exe,1,0x1,0\n");
shell(2, "rubble bench s --runs 2 --set max_debris=50 --out plain");
shell(
  1,
  "rubble bench s/wall.lua --runs 1 --preset high --render --size 32x32 --param damage=30 --out drawn",
);
shell(
  1,
  "rubble bench s/wall.lua --runs 2 --no-render --sweep damage=10,20 --against $RUBBLE --accept wall --fail-inconclusive --out against",
);
shell(2, "rubble report plain game.csv --out report");
const FILES = [
  "plain/bench.json",
  "drawn/bench.json",
  "against/bench.json",
  "against/against.json",
  "report/bench.json",
];

const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

/** Where the file is wrong, as "path keyword". */
function faults(against, record) {
  const validate = new Ajv({ allErrors: true, strictTypes: false }).compile(against);
  return validate(record) ? [] : validate.errors.map((error) => `${error.instancePath} ${error.keyword}`);
}

/** The schema, but refusing every field that it does not describe. */
function closed(node, isValue = true) {
  const each = (map, areValues) =>
    Object.fromEntries(Object.entries(map).map(([key, child]) => [key, closed(child, areValues)]));
  return {
    ...node,
    ...(isValue && { unevaluatedProperties: false }),
    ...(node.properties && { properties: each(node.properties, true) }),
    ...(node.items && { items: closed(node.items) }),
    ...(node.$defs && { $defs: each(node.$defs, false) }),
  };
}

test("real files are valid, and the schema describes every field in them", () => {
  for (const file of FILES) {
    assert.deepEqual(faults(schema, read(file)), [], file);
    assert.deepEqual(faults(closed(schema), read(file)), [], file);
  }
});

test("a field of a later release is let through", () => {
  const record = read("plain/bench.json");
  record.results[0].energy_j = 1;
  assert.deepEqual(faults(schema, record), []);
  assert.deepEqual(faults(closed(schema), record), ["/results/0 unevaluatedProperties"]);
});

test("a wrong file fails at the field that is wrong", () => {
  const wrongs = {
    "/format const": (record) => (record.format = "rubble.suite"),
    " required": (record) => delete record.machine,
    "/results/0/frame_ms/p99 type": (record) => (record.results[0].frame_ms.p99 = null),
    "/results/0/runs/1/frame_ms/mean minimum": (record) => (record.results[0].runs[1].frame_ms.mean = -1),
    "/results/0/spans/0 required": (record) => delete record.results[0].spans[0].name,
    "/results/0/hash/state pattern": (record) => (record.results[0].hash.state = "0x12"),
    "/results/0/seed type": (record) => (record.results[0].seed = 1),
    "/against/entries/0/verdict enum": (record) => (record.against.entries[0].verdict = "fine"),
  };
  for (const [fault, spoil] of Object.entries(wrongs)) {
    const record = read("against/bench.json");
    spoil(record);
    assert.deepEqual(faults(schema, record), [fault]);
  }
});
