-- A rigid footing on a Winkler bed of modulus k. Under a weight W it sinks by W / (k A). With that weight off
-- centre by e and at a height h, it tilts by W e / (k I - W h), where I is the sole's second moment of area.
scene { duration = 12, rate = param("rate", 30), ground = { soft = true } }

local K, G, LAG = 1e6, 9.81, 0.25
local mud = material { name = "mud", base = "soil", subgrade = K, bearing = 0, settling_time = LAG }
local sites = 0

local function footing(length, breadth, fields)
  fields = fields or {}
  sites = sites + 1
  fields.position = {20 * sites, 0, 0}
  if fields.soil == nil then fields.soil = mud end
  local made = object(fields)
  return made, made:box { size = {length, 0.2, breadth}, position = {0, 0.1, 0}, grounded = true }
end

local function weigh(made)
  local weight, moment = 0, vec(0, 0, 0)
  for _, part in ipairs(parts { object = made, state = "attached" }) do
    weight, moment = weight + part:mass() * G, moment + (part:position() - made:position()) * part:mass() * G
  end
  return weight, moment / weight
end

local function within(share, actual, expected, label) expect.near(actual, expected, share * expected, label) end

do
  local made, slab = footing(2, 3)
  local depth = weigh(made) / (K * 6)
  at(1, function() within(1e-3, made:settlement().depth, depth * (1 - math.exp(-1 / LAG)), "the way in time") end)
  finish(function()
    within(1e-3, made:settlement().depth, depth, "an even load")
    within(1e-3, 0.1 - slab:position().y, depth, "the part has moved")
    within(1e-3, raycast { from = {20, 0.2, 0}, direction = {0, -1, 0} }.distance, depth, "rays see it")
    expect.near(made:settlement().tilt, 0, 1e-4, "level")
  end)
end

do
  local made = footing(3, 2, { rotation = {0, 30, 0} })
  local mast = made:box { size = {0.8, 6, 0.8}, position = {0.3, 3.2, 0} }
  local weight, center = weigh(made)
  local out, built = vec(center.x, 0, center.z), mast:position()
  local tilt = weight * out:length() / (K * 2 * 3 ^ 3 / 12 - weight * center.y)
  finish(function()
    local settled = made:settlement()
    within(2e-3, settled.depth, weight / (K * 6), "depth off centre")
    within(2e-3, math.rad(settled.tilt), tilt, "tilt off centre")
    within(1e-3, settled.direction:dot(out), out:length(), "toward the heavier side")
    within(1e-2, (mast:position() - built):dot(settled.direction), 3.2 * tilt, "the mast leans")
  end)
end

do -- Past the middle third the heel lifts, and the pressure is a triangle, 3 (L / 2 - e) long.
  local made = footing(3, 1)
  made:box { size = {0.5, 0.2, 1}, position = {1.2, 0.3, 0}, material = material { name = "lead", density = 30000 } }
  local weight, center = weigh(made)
  finish(function()
    local tilt = math.rad(made:settlement().tilt)
    local contact = 3 * (1.5 - center.x - center.y * tilt)
    expect(contact < 2.2, "the heel has lifted")
    within(5e-3, tilt, 2 * weight / (K * contact ^ 2), "tilt with lift-off")
  end)
end

do
  local weak = material { name = "weak", base = mud, bearing = 4000, settling_time = 0.05 }
  local made = footing(2, 2, { soil = weak })
  local pressure = weigh(made) / 4
  finish(function() within(2e-3, made:settlement().depth, (4000 + 10 * (pressure - 4000)) / K, "yielding") end)
end

do -- Losing one of two equal towers, and then coming back.
  local made = footing(4, 2)
  local west = made:box { size = {0.5, 2, 1}, position = {-1, 1.2, 0} }
  made:box { size = {0.5, 2, 1}, position = {1, 1.2, 0} }
  local weight, center = weigh(made)
  local left = weight - west:mass() * G
  local height = (weight * center.y - west:mass() * G * 1.2) / left
  at(3, function()
    expect(made:settlement().resting and made:settlement().tilt < 1e-3, "it rests level")
    destroy { target = west }
  end)
  at(7, function()
    within(2e-3, math.rad(made:settlement().tilt), west:mass() * G / (K * 2 * 4 ^ 3 / 12 - left * height), "one side lost")
    expect.near(made:settlement().direction.x, 1, 1e-4, "toward what is left")
    move { target = made, position = {0, 0, 30} }
    expect.near(made:settlement().tilt + parts { object = made }[2]:position().x, 1, 1e-6, "a move sets it upright")
    restore { target = made }
    expect.near(west:position().y, 1.2, 1e-6, "so does a restore")
  end)
  finish(function() within(2e-3, made:settlement().depth, weight / (K * 8), "and it settles anew") end)
end

do -- The pieces of a tilted footing stay grounded.
  local made, slab = footing(4, 2)
  made:box { size = {0.5, 2, 1}, position = {0.5, 1.2, 0} }
  local before
  at(4, function()
    before = made:settlement()
    carve { position = slab:position() + {1.6, 0, 0}, size = {1.2, 1, 3} }
    carve { position = slab:position() + {-1, 0, 0}, size = {0.1, 1, 0.1} }
    expect.equal(#parts { object = made, state = "loose" }, 0, "nothing comes loose")
  end)
  finish(function() expect(made:settlement().tilt > 3 * before.tilt, "it leans toward the cut") end)
end

do -- A loose load counts, and rides along.
  local made = footing(3, 2)
  local crate = box { size = {1, 1, 1}, position = made:position() + {0.3, 0.7, 0} }
  local weight = weigh(made) + crate:mass() * G
  finish(function()
    within(0.01, made:settlement().depth, weight / (K * 6), "depth under a crate")
    within(0.05, math.rad(made:settlement().tilt), crate:mass() * G * 0.3 / (K * 4.5), "tilt under a crate")
    expect.near(crate:position().y, 0.7 - made:settlement().depth, 0.003, "the crate sank too")
    expect(crate:asleep() and made:settlement().resting, "both come to rest")
  end)
end

do -- With k I under W h there is no balance.
  local made = footing(1, 1)
  local mast = made:box { size = {0.8, 6, 0.8}, position = {0.01, 3.2, 0}, unbreakable = true }
  finish(function() expect(mast:state() == "loose" and mast:position().y < 1, "a slender tower topples") end)
end

do
  local firm, slab = footing(2, 2, { soil = false })
  local usual = object { position = {0, 0, 20} }
  local block = usual:box { size = {1, 2, 1}, position = {0, 1, 0}, grounded = true }
  local shelf = object { position = {0, 0, -20} }:box { size = {1, 1, 1}, position = {0, 2, 0}, grounded = true }
  local buried = object { position = {0, 0, -40}, soil = mud }
  for y = -1.5, 0.5 do buried:box { size = {1, 1, 1}, position = {0, y, 0}, grounded = true } end
  finish(function()
    expect(firm:settlement().depth == 0 and math.abs(slab:position().y - 0.1) < 1e-7, "soil = false stays")
    expect.equal(shelf:position().y, 2, "so does what is fixed in the air")
    within(2e-3, usual:settlement().depth, block:mass() * G / 12e6, "the ground's own soil")
    within(2e-3, buried:settlement().depth, 3 * 2400 * G / K, "only the lowest face of a buried post bears")
    local last
    for _, event in ipairs(events "settle") do last = event.part == block and event or last end
    expect(last.resting and last.depth == usual:settlement().depth, "the last event says where it rests")
    expect(#events "settle" < 100, "events are sparse")
  end)
end

local ok, message = pcall(object, { soil = "steel" })
expect(not ok and message:find("'steel' cannot be soft ground"), "firm materials are refused")

do -- What hangs from a footing presses it down too.
  local made, slab = footing(2, 2)
  local place = made:position() + {0, 1, 0}
  local weight = object {}:box { size = {0.5, 0.5, 0.5}, position = place, material = "steel" }
  constraint { type = "weld", a = weight, b = slab, position = place }
  finish(function()
    local due = (slab:mass() + weight:mass()) * G / (K * 4)
    expect.near(0.1 - slab:position().y, due, 0.02 * due, "a constraint's load")
  end)
end
