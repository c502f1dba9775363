-- A gateway loses a pier, and its lintel comes down. Lengths are metres, and y is up.
scene { duration = 3 }

local gate = object { name = "gate" }
for _, x in ipairs { -1.5, 1.5 } do
  gate:wall { name = "pier", size = {1, 2.4, 0.6}, block = 0.4, position = {x, 1.2, 0}, grounded = true }
end
local lintel = gate:box { name = "lintel", size = {4.4, 0.4, 0.8}, position = {0, 2.6, 0}, material = "wood" }
tree { position = {-4.5, 0, -2} }

camera { position = {6, 4, 10}, target = {-0.8, 1.8, 0}, fov = 35 }

blast { time = 0.5, position = {1.5, 0.8, 0.4}, radius = 1.5 }
at(1, function() expect.equal(lintel:state(), "attached", "one pier still holds the lintel") end)
blast { time = 1.2, position = {-1.5, 0.8, 0.4}, radius = param("radius", 1.5) }

screenshot { time = 0.7, name = "blast", size = {640, 360} }
screenshot { time = 3, name = "after", size = {640, 360} }

-- `rubble test` checks counted work, which is the same on every machine. `rubble bench` checks the time too.
budget { preset = "high", work = 100000 }
budget { preset = "high", max_ms = 16.67 }

finish(function() expect(lintel:position().y < 2, "the lintel came down") end)
