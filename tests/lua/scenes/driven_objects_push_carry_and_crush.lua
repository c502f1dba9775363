scene { duration = 1.5 }
material { name = "grip", friction = 0.5, restitution = 0 }
material { name = "glue", friction = 2, restitution = 0 }
local G = 9.81

local function driven(name, size, position, material)
  local made = object { name = name, position = position }
  return made, made:box { size = size, material = material or "steel", grounded = true, unbreakable = true }
end

local function loose(size, position, material) return object {}:box { size = size, position = position, material = material } end

do -- It goes just as far as it is told, however the duration falls among the steps, and far from the origin too.
  local slider, part = driven("slider", {1, 1, 1}, {5000, 5, 0})
  drive { target = slider, velocity = {0.01, 0, 1}, spin = {0, 40, 0}, duration = 1.005 }
  at(0.5, function()
    expect(part:state() == "attached" and not part:asleep(), "it is attached and moving")
    expect.near(part:velocity().z, 1, 1e-6, "its velocity")
  end)
  finish(function()
    expect.near(part:position().z, 1.005, 1e-5, "its travel")
    expect.near(part:position().x, 5000.01, 5e-4, "slow travel is not lost to rounding")
    expect.near(part:rotation().y, 40.2, 1e-3, "its turn")
    expect(part:asleep() and part:velocity():length() == 0, "it has stopped")
  end)
end

--- A block on a floor that speeds up at `share` of gravity.
local function accelerated(z, material, size, share)
  local deck = driven("deck", {30, 0.2, 2}, {0, 1, z}, material)
  every(1 / 60, function() drive { target = deck, velocity = {share * G * now(), 0, 0} } end)
  return loose(size, {0, 1.1 + size[2] / 2, z}, material)
end

do -- A block slides above mu g, and rocks above g b / h.
  local held, sliding = accelerated(10, "grip", {1, 0.2, 1}, 0.45), accelerated(13, "grip", {1, 0.2, 1}, 0.55)
  local upright, rocking = accelerated(16, "glue", {0.3, 1, 0.5}, 0.27), accelerated(19, "glue", {0.3, 1, 0.5}, 0.33)
  at(1, function()
    expect.near(held:velocity().x, 0.45 * G, 0.1, "under the friction's limit it keeps up")
    expect.near(sliding:velocity().x, 0.5 * G, 0.1, "over it, it gains only mu g")
    expect.near(upright:rotation().z, 0, 0.5, "under the limit of rocking it stands")
    expect(rocking:rotation().z > 10, "over it, it tips back")
  end)
end

do -- A turntable carries what is on it round, and a part that comes off flies on.
  local turntable = driven("turntable", {4, 0.2, 4}, {0, 1, 30}, "glue")
  local post = turntable:box { size = {0.2, 1, 0.2}, position = {-1, 0.6, 0} }
  local flag = turntable:box { size = {0.2, 0.2, 0.2}, position = {-1, 1.2, 0} }
  local rider = loose({0.4, 0.2, 0.4}, {1, 1.2, 30}, "glue")
  drive { target = turntable, spin = {0, 60, 0} }
  finish(function()
    expect.near((rider:position() - {0, 1.2, 29}):length(), 0, 0.06, "a quarter of a turn")
    destroy { target = post }
    expect.near(flag:velocity().x, math.pi / 3, 1e-3, "it keeps its speed")
  end)
end

for i, speed in ipairs { 1.5, 12 } do -- At any speed it goes through a wall, and leaves the road that it runs on.
  local z = 30 + 10 * i
  local road = object { name = "road" }
  for x = -3, 3 do road:box { size = {1, 0.2, 3}, position = {x, 0.1, z}, grounded = true } end
  local house = object { name = "house" .. i }
  local foot = house:box { size = {0.2, 0.5, 1}, position = {0, 0.45, z}, material = "brick", grounded = true }
  local upper = house:box { size = {0.2, 0.5, 3}, position = {0, 0.95, z}, material = "brick" }
  local beside = house:box { size = {0.2, 0.5, 0.9}, position = {0, 0.45, z + 1.05}, material = "brick", grounded = true }
  local truck, body = driven("truck", {2, 1, 1.2}, {-1.5, 0.7, z})
  drive { target = truck, velocity = {speed, 0, 0} }
  local struck = {}
  on("impact", function(event) if event.other == body then struck[event.part] = event.speed end end)
  finish(function()
    expect.near(struck[foot] or 0, speed, 0.01, "the foot's impact")
    expect.near(struck[upper] or 0, speed, 0.1, "the upper course's impact")
    expect.equal(foot:state(), "broken", "what is grounded breaks")
    expect(upper:state() ~= "attached", "what is not is torn loose")
    expect.equal(beside:state(), "attached", "what it only scrapes stays")
    expect.equal(#parts { object = road, state = "attached" }, 7, "the road stays")
    expect.near(body:position().x, -1.5 + 1.5 * speed, 1e-4, "nothing slowed it")
  end)
end

do -- A press crushes what cannot get away, and only that.
  local press = driven("press", {3, 0.5, 1}, {0, 0.85, 60})
  local tall, low = loose({0.5, 0.5, 0.5}, {-1, 0.25, 60}, "wood"), loose({0.5, 0.3, 0.5}, {1, 0.15, 60}, "wood")
  drive { target = press, velocity = {0, -0.25, 0}, duration = 1 }
  finish(function() expect(tall:state() == "broken" and low:state() == "loose", "the tall crate is crushed") end)
end

do -- It ploughs voxels, and pushes the points of a lattice.
  local bank = voxels { size = {4, 8, 20}, voxel = 0.1, position = {0, 0, 69} }
  bank:fill { min = {0, 0, 0}, max = {3, 7, 19}, material = "brick" }
  local frame = lattice { points = { {0, 0.01, 80}, {0, 0.01, 80.5} }, links = { {1, 2} } }
  for _, z in ipairs { 70, 80 } do
    drive { target = driven("plough", {0.5, 1, 1.4}, {-0.5, 0.45, z}), velocity = {1, 0, 0} }
  end
  finish(function()
    expect.equal(bank:info().count, 4 * (20 + 7 * 6), "its width of the bank has gone, down to the bedrock")
    expect.near(frame:point(1).position.x, 1.25, 0.05, "the lattice is ahead of it")
  end)
end

do -- What hangs from it comes along.
  local crane, hook = driven("crane", {0.2, 0.2, 0.2}, {0, 5, 85})
  local load = loose({0.5, 0.5, 0.5}, {0, 3, 85})
  constraint { type = "rope", a = load, b = hook, position = {0, 3.25, 85}, to = {0, 5, 85} }
  drive { time = 0.5, target = crane, velocity = {0, 1, 0} }
  finish(function() expect.near(load:position().y, 4, 0.02, "the load is lifted") end)
end

do -- A restore ends a drive, and only what is grounded can be driven.
  local lift, cage = driven("lift", {1, 1, 1}, {0, 1, 90})
  drive { target = lift, velocity = {0, 1, 0} }
  restore { time = 0.5, target = lift }
  finish(function() expect.near(cage:position().y, 1, 0, "it stays where it was built") end)
  local ok, message = pcall(drive, { target = loose({1, 1, 1}, {0, 0.5, 95}):object(), velocity = {1, 0, 0} })
  expect(not ok and message:find("has no grounded part to drive", 1, true), tostring(message))
end
