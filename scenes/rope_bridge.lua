-- A bridge of planks on ropes bears a crate. A block of stone snaps a frayed pair, and the halves swing down.
scene { duration = 6 }

local PLANKS, PITCH, DECK, SAG = 14, 0.5, 4.5, 0.7
local HALF_SPAN = PLANKS * PITCH / 2

local function cliff(side)
  return object { name = "cliff" }:box { size = {2, DECK, 3}, position = {side * (HALF_SPAN + 1.1), DECK / 2, 0},
                                         material = "stone", grounded = true }
end

-- A point of the parabola in which the deck hangs.
local function deck(x, z) return vec(x, DECK - SAG * (1 - (x / HALF_SPAN) ^ 2), z) end

local ropes, frayed = {}, param("strength", 15000) -- Newtons that the ropes in the middle can bear.
local function lash(a, b, x)
  for z = -0.5, 0.5 do
    ropes[#ropes + 1] = constraint { type = "rope", a = a, b = b, position = deck(x + 0.1, z), to = deck(x - 0.1, z),
                                     break_force = x == 0 and frayed or nil }
  end
end

local last, planks = cliff(-1), {}
for i = 1, PLANKS do
  local x = (i - 0.5) * PITCH - HALF_SPAN
  planks[i] = object { name = "plank" }:box { size = {0.36, 0.06, 1.2}, position = deck(x, 0), material = "wood",
                                              rotation = {0, 0, math.deg(math.atan(2 * SAG * x / HALF_SPAN ^ 2))} }
  lash(planks[i], last, x - PITCH / 2)
  last = planks[i]
end
lash(cliff(1), last, HALF_SPAN)

local crate = object { name = "crate" }:box { size = {0.6, 0.4, 0.5}, position = deck(-1, 0) + {0, 0.27, 0}, material = "wood" }

camera { position = {0.5, 6.5, 11.5}, target = {0, 2.9, 0} }
screenshot { time = 1.9, name = "bearing", size = {480, 320} }

at(2, function()
  local function upward(i) return ropes[i]:info().force.y + ropes[i + 1]:info().force.y end
  local lift = upward(1) - upward(#ropes - 1) -- At the far end, the cliff is `a`.
  local weight = (PLANKS * planks[1]:mass() + crate:mass()) * 9.81
  expect.near(lift, weight, 0.15 * weight, "the cliffs bear the deck and the crate")
  expect(#events "constraint_break" == 0 and crate:position().y > 3.5, "it holds")
  object { name = "block" }:box { size = {0.9, 0.8, 0.9}, position = deck(0.6, 0) + {0, 0.7, 0}, material = "stone" }
end)
screenshot { time = 2.8, name = "snapped", size = {480, 320} }

finish(function()
  local breaks = events "constraint_break"
  expect(#breaks == 2 and breaks[1].force > frayed, "the frayed ropes snap under the block")
  expect(planks[PLANKS // 2]:position().y < 2.5 and crate:position().y < 1, "the deck comes down, with the crate")
end)
