-- A random mechanism falls on the ground. Its heavy parts land on parts that are thousands of times lighter.
scene { duration = 3, seed = 55 }

local function any_vector(reach)
  local v = vec()
  for i = 1, 3 do v[i] = (math.random() - 0.5) * 2 * reach end
  return v
end

local kinds = { "ball", "hinge", "rope", "slider", "weld", "ball", "hinge", "rope" }
local function tie(a, b, from, to)
  local kind = kinds[math.random(#kinds)]
  local fields = { type = kind, a = a, b = b, position = (from + to) / 2 }
  if kind == "hinge" or kind == "slider" then
    fields.axis = any_vector(1)
    fields.limits = kind == "slider" and {-0.2, 0.2} or math.random() < 0.5 and {-40, 60} or nil
    fields.friction = math.random() < 0.3 and a:mass() or nil
  elseif kind == "rope" then
    fields.position, fields.to = from, to
  end
  constraint(fields)
end

local blocks, mass = {}, 0
for i = 1, math.random(3, 14) do
  local parent = i > 1 and blocks[math.random(math.max(1, i - 3), i - 1)]
  local position = vec(0.8 * i, 3, 0) + any_vector(0.2)
  local size = vec(1, 1, 1) * 0.05 * 10 ^ math.random()
  for axis = 2, 3 do size[axis] = size[axis] * (0.3 + 0.7 * math.random()) end
  local rotation = any_vector(90)
  blocks[i] = object {}:box { size = size, position = position, rotation = rotation, unbreakable = true,
                              material = math.random() < 0.5 and "wood" or "steel" }
  mass = mass + blocks[i]:mass()
  if parent then
    tie(blocks[i], parent, position, parent:position())
  elseif math.random() < 0.7 then
    tie(blocks[i], nil, position, position + {0, 0.5, 0})
  end
  if i > 3 and math.random() < 0.2 then tie(blocks[i], blocks[i - 2], position, blocks[i - 2]:position()) end
end

-- All its energy, as the height to which that would lift it.
local function head()
  local energy = stats().kinetic_energy
  for _, block in ipairs(blocks) do energy = energy + block:mass() * 9.81 * block:position().y end
  return energy / (mass * 9.81)
end

local lowest, gain = head(), 0
every(1 / 30, function()
  lowest = math.min(lowest, head())
  gain = math.max(gain, head() - lowest)
end)

finish(function()
  expect(lowest < 1, "it comes down")
  expect.near(gain, 0, 0.25, "and is not thrown back up")
end)
