-- A little of all that a world can hold, and all of it under way when the scene ends.
scene { duration = 0.5, seed = 3, stress = true, heat_speed = 60, ground = { heights = { {0, 0}, {0, -0.1} }, cell = 30 } }

local hut = object { name = "hut" }
hut:wall { material = "brick", size = {1.2, 1, 0.2}, block = 0.4, position = {0, 0.5, 0}, grounded = true }
hut:box { name = "lintel", material = "wood", size = {1.2, 0.1, 0.2}, position = {0, 1.05, 0}, tags = { "roof" } }
blast { time = 0.4, position = {0.4, 0.5, 0.2}, radius = 0.7, damage = 14 }

local keep = object { name = "keep", position = {4, 0, 0}, soil = material { name = "mud", base = "soil", subgrade = 1e5 } }
local wall = keep:box { size = {1, 1, 0.2}, position = {0, 0.5, 0}, grounded = true, coat = true, rebar = true }
local board = keep:box { size = {0.1, 0.5, 0.1}, position = {0, 1.25, 0}, material = "wood" }
join { a = wall, b = board, kind = "screw" }
disassemble { time = 0.4, a = wall, b = board, tool = "drill" }
shoot { time = 0.1, from = {4, 0.5, 3}, direction = {0, 0, -1}, energy = 3000 }

object { name = "fence" }:box { material = "wood", size = {0.5, 0.5, 0.01}, position = {-4, 0.25, 0}, grounded = true }
heat { position = {-4, 0.3, 0}, radius = 0.4, temperature = 1500, flame = true }

object { name = "can" }:box {
  size = {0.4, 0.5, 0.4}, position = {0, 0.3, 5}, material = "steel", hollow = { contents = "water" },
  explode = { tnt = 0.1, when = "shot", delay = 5 },
}
shoot { time = 0.1, from = {-3, 0.2, 5}, direction = {1, 0, 0}, energy = 5000 }

local rock = voxels { size = {6, 14, 6}, position = {8, 0, 0} }
rock:fill { min = {2, 0, 2}, max = {3, 13, 3} }
rock:clear { time = 0.45, min = {0, 6, 0}, max = {5, 8, 5} }

lattice { name = "chain", points = { {0, 3, -5}, {1, 3, -5}, {2, 3, -5} }, pinned = { 1 }, links = { {1, 2}, {2, 3} } }
sprite { file = "../../../released/version-1/sprite/sprite.json", position = {-8, 0, 0} }
