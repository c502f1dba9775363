-- A kicked door swings to its stop on two hinges. A second kick, against the stop, tears it off them.
scene { duration = 4 }

local doorway = object { name = "doorway" }
local jamb = doorway:box { name = "jamb", size = {0.1, 2.1, 0.12}, position = {-0.52, 1.05, 0}, material = "wood",
                           grounded = true }
doorway:box { size = {0.1, 2.1, 0.12}, position = {0.52, 1.05, 0}, material = "wood", grounded = true }
doorway:box { size = {1.14, 0.1, 0.12}, position = {0, 2.15, 0}, material = "wood" }
for side = -1, 1, 2 do
  doorway:box { size = {1, 2.2, 0.12}, position = {1.07 * side, 1.1, 0}, material = "brick", grounded = true }
end

local door = object { name = "door" }
local leaf = door:box { name = "leaf", size = {0.9, 2.04, 0.04}, position = {0, 1.05, 0.06}, material = "wood",
                        color = "#3f6f8f" }
door:box { size = {0.12, 0.03, 0.05}, position = {0.35, 1, 0.105}, material = "aluminium" }

local hinges = {}
for i, height in ipairs { 0.3, 1.8 } do
  hinges[i] = constraint { type = "hinge", a = leaf, b = jamb, position = {-0.46, height, 0.1}, axis = {0, -1, 0},
                           limits = {0, 80}, friction = 1, break_torque = 8000 }
end

camera { position = {2.6, 2, 4.4}, target = {-0.2, 0.9, 0.5} }

push { time = 0.2, target = leaf, impulse = {0, 0, 25}, point = {0.35, 1, 0.06} }
screenshot { time = 0.6, name = "swinging", size = {480, 320} }

at(1.5, function()
  expect.near(hinges[1]:info().value, 80, 0.5, "it rests against its stop")
  expect.near(hinges[1]:info().force.y + hinges[2]:info().force.y, leaf:mass() * 9.81, 10, "the hinges bear its weight")
  expect.equal(#events "constraint_break", 0, "the first kick does no harm")
  push { target = leaf, impulse = {-120, 0, 20}, point = leaf:position() + {0, 0.3, 0.3} }
end)
screenshot { time = 4, name = "torn_off", size = {480, 320} }

finish(function()
  expect(hinges[1]:info().broken and hinges[2]:info().broken, "both hinges give way")
  expect(leaf:position().y < 0.6, "the door falls")
  expect.equal(jamb:state(), "attached", "the jamb stands")
end)
