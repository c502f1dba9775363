scene { duration = 0.2, ground = { cell = 4, heights = { {-2, 0, 2}, {-2, 0, 2} } } }
local DOWN, EAST = {0, -1, 0}, {1, 0, 0}

local function is_near(found, wanted, label) expect.near((found - wanted):length(), 0, 1e-3, label) end

local function refuses(words, call, fields)
  local ok, message = pcall(call, fields)
  expect(not ok and message:find(words, 1, true), words .. ": " .. tostring(message))
end

do -- Parts, attached and loose.
  local tiles = {}
  for x = 1, 4 do tiles[x] = box { size = {1, 0.2, 1}, position = {x, 9.9, 20}, grounded = true } end
  local crate = object {}:box { size = {1, 1, 1}, position = {4, 10.5, 20} }
  local far = box { size = {1, 1, 1}, position = {3000, 30, 20}, grounded = true }
  finish(function()
    local met = sweep { from = {1, 10.25, 20}, direction = EAST, size = {0.5, 0.5, 0.5} }
    expect.equal(met.part, crate, "a box slides over the tiles that it rests on")
    expect.near(met.distance, 2.25, 1e-3, "as far as the crate")
    is_near(met.normal, {-1, 0, 0}, "the crate's side")
    met = sweep { from = {2, 12, 20}, direction = DOWN, size = {1, 1, 1}, rotation = {0, 0, 45} }
    expect.near(met.distance, 2 - math.sqrt(0.5), 1e-3, "a turned box lands on its edge")
    met = sweep { from = {1, 12, 20.8}, direction = DOWN, radius = 0.5 }
    is_near(met.position, {1, 10, 20.5}, "a ball meets an edge")
    is_near(met.normal, {0, 0.8, 0.6}, "and is turned aside")
    expect.equal(sweep { from = {1, 12, 20}, direction = DOWN, radius = 0.5, max_distance = 1.4 }, nil, "a short sweep")
    expect.equal(sweep { from = {4, 10.5, 20}, direction = EAST, radius = 0.1 }.distance, 0, "from inside")
    expect.equal(sweep { from = {0, 30, 20}, direction = EAST, radius = 0.1 }.part, far, "a long way")
    expect.equal(overlap { position = {3.5, 10, 20}, radius = 0.1 }, { tiles[3], tiles[4], crate }, "in order")
    expect.equal(overlap { position = {0.2, 10.3, 20}, radius = 0.4 }, {}, "a ball off a corner, though their boxes meet")
  end)
end

do -- Voxels, standing and falling.
  local grid = voxels { size = {10, 20, 10}, voxel = 0.1, position = {0, 10, 30} }
  grid:fill { min = {2, 0, 2}, max = {4, 9, 4}, material = "brick" }
  local met = sweep { from = {-2, 10.55, 30.35}, direction = EAST, radius = 0.2 }
  expect(met.grid == grid and not met.part, "a grid")
  expect.near(met.distance, 2, 1e-3, "its side")
  is_near(met.voxel, {2, 5, 3}, "the voxel")
  local found, grids = overlap { position = {0.1, 10.5, 30.3}, radius = 0.15 }
  expect(#found == 0 and #grids == 1 and grids[1] == grid, "an overlap names the grid")
  grid:fill { min = {7, 15, 7}, max = {7, 15, 7}, material = "brick" }
  finish(function()
    met = sweep { from = {0.75, 13, 30.75}, direction = DOWN, size = {0.3, 0.2, 0.3} }
    expect(met.grid == grid and not met.voxel, "a falling voxel")
    expect.near(met.position.y, grid:fragments()[1].position.y + 0.065, 0.025, "where it is now")
  end)
end

do -- The ground, which is level beyond its field.
  expect.equal(sweep { from = {1, 5, 0}, direction = DOWN, radius = 1 }, nil, "only if asked")
  local met = sweep { from = {1, 5, 0.3}, direction = DOWN, radius = 1, ground = true }
  expect(met.ground and not met.part, "the ground")
  expect.near(met.distance, 4.5 - math.sqrt(1.25), 1e-3, "a ball on a slope")
  is_near(met.normal, vec(-0.5, 1, 0) / math.sqrt(1.25), "the slope's normal")
  expect.near(sweep { from = {90, 5, 0}, direction = DOWN, size = {1, 1, 1}, ground = true }.distance, 2.5, 1e-3, "beyond")
  expect.near(raycast { from = {-90, 1, 0}, direction = EAST, ground = true }.distance, 92, 1e-3, "a level ray")
  expect.equal(raycast { from = {-90, 1, 0}, direction = EAST, ground = true, max_distance = 91 }, nil, "a short ray")
  expect.equal(raycast { from = {0, 3, 0}, direction = EAST, ground = true }, nil, "a ray over it")
  expect.equal(sweep { from = {0, 3.5, 0}, direction = EAST, radius = 1, ground = true }, nil, "a sweep over it")
end

for i, degrees in ipairs { {10, 20, 30}, {-170, -80, 120}, {25, 90, 0}, {0, 0, 180} } do
  local part = box { size = {1, 1, 1}, position = {3 * i, 10, 40}, rotation = degrees, grounded = true }
  is_near(part:rotation(), degrees, "a rotation as it was given")
  if i == 1 then destroy { target = part } end
end

finish(function()
  local chunks = debris()
  for i, chunk in ipairs(chunks) do expect(chunk.id == i and chunk.rotation:length() > 0, "a chunk's id and rotation") end
  expect(#chunks > 1, "there are chunks")
end)

refuses("give either size or radius", sweep, { from = {0, 0, 0}, direction = DOWN })
refuses("give either size or radius", overlap, { position = {0, 0, 0}, radius = 1, size = {1, 1, 1} })
refuses("max_distance", raycast, { from = {0, 0, 0}, direction = DOWN, max_distance = 0 })
refuses("direction must not be", sweep, { from = {0, 0, 0}, direction = {0, 0, 0}, radius = 1 })
