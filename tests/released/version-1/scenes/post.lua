scene { duration = 0.2, presets = { "low", "high" } }

local post = object { name = "post" }
post:box { name = "foot", size = {1, 0.5, 1}, position = {0, 0.25, 0}, material = "stone", grounded = true }
local shaft = post:box { name = "shaft", size = {0.4, 1, 0.4}, position = {0, 1, 0}, material = "brick" }
post:box { name = "cap", size = {0.8, 0.2, 0.8}, position = {0, 1.6, 0}, material = "wood" }

hit { time = 0.05, target = shaft, damage = 100 }
measure { name = "fall", from = 0.05 }
screenshot { time = 0.2, name = "falling", size = {64, 48} }
finish(function() expect.equal(shaft:state(), "broken", "the shaft broke") end)
