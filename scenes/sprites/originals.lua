-- Builds the objects that the sprites beside this file are baked from.
-- docs/reference/scenes/sprites.md has the command.
return function()
  object { name = "wall" }:wall { size = {1.35, 2.16, 0.36}, material = "stone", grounded = true }
  object { name = "oak", position = {4, 0, 0} }:tree { height = 3.4, seed = 3 }

  local forge = object { name = "forge", position = {8, 0, 0} }
  forge:wall { size = {1.44, 0.72, 1.08}, material = "brick", grounded = true }
  forge:wall { size = {1.44, 0.9, 0.27}, position = {0, 1.17, -0.405}, material = "brick" }
  forge:wall { size = {0.54, 0.81, 0.27}, position = {0, 2.025, -0.405}, material = "brick" }
  for i = 0, 7 do
    local position = {0.27 * (i % 4 - 1.5), 0.79, 0.25 * (i // 4)}
    forge:sphere { material = "ember", radius = 0.12 + 0.02 * (i % 3), position = position }
  end
end
