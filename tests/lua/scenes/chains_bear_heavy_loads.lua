-- Heavy balls on light links, of several lengths and types. None may stretch, or gain energy.
scene { duration = param("duration", 3), ground = false }

local function chain(z, case)
  local kind, links, radius, pitch = case[1], case[2], case[3], case[4]
  local function tie(a, b, x)
    if kind ~= "rope" then
      return constraint { type = kind, a = a, b = b, position = {x, 0, z}, axis = kind == "hinge" and {0, 0, 1} or nil }
    end
    return constraint { type = kind, a = a, b = b, position = {x + pitch / 8, 0, z}, to = {x - pitch / 8, 0, z} }
  end
  local last
  for i = 1, links do
    local link = object {}:box { size = vec(6, 1, 1) * pitch / 8, position = {(i - 0.5) * pitch, 0, z}, material = "steel",
                                 unbreakable = true }
    tie(link, last, (i - 1) * pitch)
    last = link
  end
  local pivot = vec(kind == "rope" and -pitch / 8 or 0, 0, z)
  local reach = links * pitch + pitch / 8 + radius - pivot.x
  local ball = object {}:sphere { radius = radius, position = pivot + {reach, 0, 0}, material = "steel",
                                  unbreakable = true }
  tie(ball, last, links * pitch)
  if case.thrown then push { target = ball, impulse = vec(case.thrown) * ball:mass() } end

  local label = ("%d %s links under %.0f kg"):format(links, kind, ball:mass())
  local farthest, fastest = 0, 0
  every(1 / 60, function()
    farthest = math.max(farthest, (ball:position() - pivot):length())
    fastest = math.max(fastest, ball:velocity():length())
  end)
  finish(function()
    expect.near(farthest / reach, 1, 0.01, label .. " keep their length")
    local due = math.sqrt(2 * 9.81 * reach + vec(case.thrown or {0, 0, 0}):length() ^ 2)
    if case.thrown then
      expect(fastest < due, label .. " gain no energy from a jerk")
    else
      expect.near(fastest / due, 1, 0.03, label .. " reach the speed of the fall")
    end
  end)
end

for i, case in ipairs {
  { "ball", 5, 0.45, 0.4 }, { "ball", 20, 0.45, 0.4 }, { "ball", 60, 0.45, 0.2 }, { "ball", 20, 1, 0.2 },
  { "hinge", 20, 0.45, 0.4 }, { "rope", 20, 0.45, 0.4 },
  { "ball", 20, 0.45, 0.4, thrown = {-4, 0, 0.3} }, { "rope", 10, 0.45, 0.4, thrown = {-3, 0, 0} },
} do chain(10 * i, case) end
