-- An earthquake. The floor and the walls are driven to and fro: what is tall and narrow topples, and what is low stays.
scene { duration = 3.5, seed = 2, presets = { "high" } }

local FLOOR = 0.2
local room = object { name = "room" }
room:box { name = "floor", material = "wood", color = "#b9a583", grounded = true, unbreakable = true,
           size = {5, FLOOR, 3.6}, position = {0, FLOOR / 2, 0} }
room:box { name = "wall", material = "plaster", durability = 40, size = {5, 2.4, 0.1}, position = {0, FLOOR + 1.2, -1.75} }
room:box { name = "wall", material = "plaster", durability = 40, size = {0.1, 2.4, 3.5}, position = {-2.45, FLOOR + 1.2, 0.05} }

--- A loose box that stands at `foot`.
local function thing(name, material, color, size, foot)
  local position = vec(foot) + {0, size[2] / 2, 0}
  return object { name = name }:box { material = material, color = color, size = size, position = position }
end

local wardrobe = thing("wardrobe", "wood", "#7a4a2b", {0.4, 1.9, 0.9}, {-2.17, FLOOR, 0.9})
local chest = thing("chest", "wood", "#35566e", {0.9, 0.5, 0.5}, {1.6, FLOOR, -1.2})

local desk = object { name = "desk", position = {-0.3, FLOOR, -0.9} }
local top = desk:box { material = "wood", size = {1.5, 0.05, 0.8}, position = {0, 0.725, 0} }
for _, corner in ipairs { {-1, -1}, {-1, 1}, {1, -1}, {1, 1} } do
  desk:box { material = "wood", size = {0.06, 0.7, 0.06}, position = {0.68 * corner[1], 0.35, 0.33 * corner[2]} }
end

local books = {}
for i, color in ipairs { "#a83232", "#2f7d4f", "#d1a12c", "#3b4fa0" } do
  books[i] = thing("book", "wood", color, {0.05, 0.3, 0.22}, {-0.9 + 0.2 * i, FLOOR + 0.75, -0.8})
end
local cartons = {}
for i = 1, 4 do cartons[i] = thing("carton", "wood", "#c9975b", {0.3, 0.35, 0.4}, {0.9, FLOOR + 0.35 * (i - 1), 0.7}) end

-- Two seconds of a sine wave, whose acceleration peaks at 0.45 g.
local START, SECONDS, HERTZ, PEAK = 0.3, 2, 1, 0.45 * 9.81
local pace = 2 * math.pi * HERTZ
every(1 / 60, function()
  local time = now() - START
  local speed = time > 0 and time < SECONDS and PEAK / pace * math.sin(pace * time) or 0
  drive { target = room, velocity = {speed, 0, 0} }
end)

camera { position = {3.2, 2.6, 5.6}, target = {-0.1, 0.9, -0.1}, fov = 36 }
screenshot { time = 0.2, name = "before", size = {640, 360} }
screenshot { time = 3.5, name = "after", size = {640, 360} }

finish(function()
  expect.near(room:position().x, 0, 0.01, "the room is back where it began")
  expect(wardrobe:position().y < FLOOR + 0.6, "the wardrobe has toppled")
  expect(cartons[4]:position().y < FLOOR + 0.6, "so have the cartons")
  for _, book in ipairs(books) do expect(math.abs(book:rotation().z) > 45, "and the books") end
  expect.near(chest:position().x, 1.6, 0.05, "the chest has ridden it out")
  expect.near(top:position().y, FLOOR + 0.725, 0.01, "the desk stands")
end)
