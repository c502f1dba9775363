scene { duration = 3.5, ground = { material = "soil" } }
local r, height = 0.3, 1.4
local volumes = { sphere = 4 / 3 * math.pi * r ^ 3, cylinder = math.pi * r ^ 2 * height }
volumes.capsule = volumes.sphere + math.pi * r ^ 2 * (height - 2 * r)

for i, shape in ipairs { "sphere", "cylinder", "capsule" } do
  local owner = object { position = { 5 * i, 3, 0 } }
  local function build(x, grounded)
    return owner[shape](owner, { radius = r, height = shape ~= "sphere" and height or nil, material = "wood",
                                 position = { x, 0, 0 }, grounded = grounded })
  end
  local part, neighbour = build(0, true), build(2 * r)
  expect.near(part:volume(), volumes[shape], 1e-6, shape .. ": its volume")
  expect(bond(part, neighbour), shape .. ": two that touch are bonded")

  local half_chord, from = math.sqrt(r ^ 2 - 0.2 ^ 2), { 5 * i - 0.2, 3, 4 }
  local hit = raycast { from = from, direction = { 0, 0, -1 } }
  expect.near(hit.distance, 4 - half_chord, 1e-5, shape .. ": a ray meets its true surface")
  expect.near(hit.normal.x, -0.2 / r, 1e-5, shape .. ": with its true normal")
  local shot = shoot { from = from, direction = { 0, 0, -1 }, energy = 1e5 }
  expect.near(shot.hits[1].depth, 2 * half_chord, 1e-4, shape .. ": a bullet crosses its true chord")

  local mass = 0
  for _, cell in ipairs(neighbour:precut { count = 12 }) do mass = mass + cell:mass() end
  expect.near(mass, 550 * volumes[shape], 0.01, shape .. ": its cells weigh what it did")
  at(0.1, function() carve { position = { 5 * i - r, 3, 0 }, size = { 0.3, 0.3, 0.3 } } end)
end

-- The soil's resistance is the larger, and stops a ball in 7/10 v^2 / (c g).
local ball = object { position = { 0, r, 9 }, velocity = { 1.5, 0, 0 }, spin = { 0, 0, -math.deg(1.5 / r) } }
  :sphere { radius = r, material = "steel" }

-- Voxels are as smooth a floor as any.
local lane = voxels { size = { 96, 2, 16 }, voxel = 0.1, position = { -1, 0, 20 } }
lane:fill { min = { 0, 0, 0 }, max = { 95, 1, 15 }, material = "stone" }
local bowled = object { position = { 0, 0.2 + r, 20.8 }, velocity = { 3, 0, 0 } }:sphere { radius = r }

finish(function()
  expect.near(bowled:velocity().x, 5 / 7 * (3 - 0.002 * 9.81 * 3.5), 0.02, "a slide turns into a roll on voxels")
  expect.near(ball:position().x, 0.7 * 1.5 ^ 2 / (0.06 * 9.81), 0.02, "a ball rolls to a stop on soil")
  local totals = stats()
  expect(totals.mass_lost > 0, "something was carved out")
  expect.near(totals.mass_present + totals.mass_lost, totals.mass_built, 0.02, "the ledger holds")
end)
