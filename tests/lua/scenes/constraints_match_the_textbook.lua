-- Each constraint against a closed formula.
scene { duration = 6, ground = false }
local G = 9.81

local lane = 0
local function next_place()
  lane = lane + 1
  return vec(0, 0, 3 * lane)
end

local function block(position, size, material)
  return object {}:box { size = size or {0.2, 0.2, 0.2}, position = position, material = material or "steel",
                         unbreakable = true }
end

local function near(value, wanted, share, label) expect.near(value, wanted, share * math.abs(wanted), label) end

-- Watches a value that swings about 0, for its period and the peak of each swing.
local function watch(read)
  local seen, last, peak = { crossings = {}, peaks = {} }, read(), 0
  every(1 / 60, function()
    local value = read()
    peak = math.max(peak, value)
    if last > 0 and value <= 0 then
      table.insert(seen.crossings, now() - value / (value - last) / 60)
      table.insert(seen.peaks, peak)
      peak = 0
    end
    last = value
  end)
  function seen.period() return (seen.crossings[#seen.crossings] - seen.crossings[1]) / (#seen.crossings - 1) end
  return seen
end

do -- A rod that is hinged at its end swings from level, as a compound pendulum.
  local at_pivot = next_place()
  local rod = block(at_pivot + {0.5, 0, 0}, {1, 0.02, 0.02})
  local hinge = constraint { type = "hinge", a = rod, position = at_pivot, axis = {0, 0, 1} }
  local swing = watch(function() return hinge:info().value + 90 end)
  finish(function()
    near(swing.period(), 1.18034 * 2 * math.pi * math.sqrt(2 / (3 * G)), 0.005, "the period of a quarter-turn swing")
    near(swing.peaks[#swing.peaks], 90, 0.01, "it keeps its swing")
  end)
end

for _, ratio in ipairs { 0, 0.05 } do -- A mass on a spring.
  local place, omega = next_place(), 2 * math.pi
  local weight = block(place)
  local mass = weight:mass()
  constraint { type = "spring", a = weight, position = place, to = place + {0, 2, 0},
               stiffness = mass * omega ^ 2, damping = 2 * ratio * mass * omega }
  local swing = watch(function() return weight:position().y + G / omega ^ 2 end)
  finish(function()
    local slowed = math.sqrt(1 - ratio ^ 2)
    near(swing.period(), 1 / slowed, 0.003, "a spring's period")
    near(swing.peaks[5] / swing.peaks[2], math.exp(-3 * 2 * math.pi * ratio / slowed), 0.01, "its decay")
  end)
end

do -- A spring that is far too stiff for the step only stretches as it should.
  local place = next_place()
  local weight = block(place)
  local spring = constraint { type = "spring", a = weight, position = place, to = place + {0, 1, 0}, stiffness = 1e9 }
  finish(function() near(spring:info().force.y, weight:mass() * G, 0.02, "a stiff spring is stable") end)
end

do -- A motor lifts an arm until the arm's moment is all that it can give.
  local place = next_place()
  local arm = block(place - {0, 0.5, 0}, {0.05, 1, 0.05})
  local most = 0.5 * arm:mass() * G * 0.5
  local hinge = constraint { type = "hinge", a = arm, position = place, axis = {0, 0, 1}, motor = { speed = 10, force = most } }
  at(2, function() near(hinge:info().value, 20, 0.005, "a motor keeps its speed") end)
  finish(function()
    expect.near(hinge:info().value, 30, 3.5, "it stalls at half the level moment")
    near(hinge:info().torque.z, most, 0.05, "and gives all that it has")
  end)
end

do -- A motor counts whole turns, and one that only creeps keeps its wheel awake.
  local function wheel(speed)
    local place = next_place()
    return constraint { type = "hinge", a = block(place), position = place, axis = {-1, 2, 3},
                        motor = { speed = speed, force = 1e4 } }
  end
  local fast, slow = wheel(-720), wheel(0.5)
  finish(function()
    near(fast:info().value, -720 * 6, 0.002, "twelve turns")
    near(slow:info().value, 3, 0.01, "a creep")
  end)
end

do -- Sliders on a slope of 30 degrees: one slides to its stop, and one has too much friction to move.
  local function slide(share)
    local place = next_place()
    local sledge = block(place)
    return sledge, constraint { type = "slider", a = sledge, position = place + {0, 0.3, 0}, axis = {math.sqrt(3), 1, 0},
                                limits = {-2, 0.5}, friction = share * sledge:mass() * G }
  end
  local sledge, sliding = slide(0.2)
  local _, stuck = slide(0.6)
  at(1, function() near(sliding:info().value, -0.5 * 0.3 * G, 0.01, "it gains speed by slope less friction") end)
  finish(function()
    expect.near(sliding:info().value, -2, 0.001, "it rests at its stop")
    expect.near(stuck:info().value, 0, 0.001, "friction holds the other")
    near(sliding:info().force.y, sledge:mass() * G, 0.01, "the slider bears its weight")
    expect(sledge:asleep(), "and it sleeps")
  end)
end

do -- A welded cantilever bears its moment, and a weaker one breaks.
  local function beam(share)
    local place = next_place()
    local bar = block(place + {1, 0, 0}, {2, 0.1, 0.1})
    return bar, constraint { type = "weld", a = bar, position = place, break_torque = share * bar:mass() * G }
  end
  local bar, strong = beam(1.05)
  local _, weak = beam(0.95)
  finish(function()
    near(strong:info().torque.z, bar:mass() * G, 0.005, "the moment at the root")
    expect.near(bar:position().y, 0, 0.001, "a weld does not sag")
    local breaks = events "constraint_break"
    expect(weak:info().broken and #breaks == 1 and breaks[1].constraint == weak, "only the weak one breaks")
    near(breaks[1].torque, bar:mass() * G, 0.01, "the event has the load")
  end)
end

do -- Each link of a hanging chain bears all that is below it. It sleeps as one, and a push wakes it all.
  local place, links, joints = next_place(), {}, {}
  for i = 1, 10 do
    links[i] = block(place - {0, 0.4 * i - 0.2, 0}, {0.05, 0.3, 0.05})
    joints[i] = constraint { type = "ball", a = links[i], b = links[i - 1], position = place - {0, 0.4 * i - 0.4, 0} }
  end
  at(3, function()
    for i, joint in ipairs(joints) do near(joint:info().force.y, (11 - i) * links[1]:mass() * G, 0.005, "a link's load") end
    expect(links[1]:asleep() and links[10]:asleep(), "the chain sleeps")
    push { target = links[10], impulse = {5, 0, 0} }
    expect(not links[1]:asleep(), "and wakes from end to end")
  end)
end

do -- Two hinges on one axis say the same thing twice. They share the weight, and do not fight.
  local place = next_place()
  local door = block(place + {0.5, 0, 0}, {1, 2, 0.04}, "wood")
  local function hinge(y) return constraint { type = "hinge", a = door, position = place + {0, y, 0}, axis = {0, 1, 0} } end
  local upper, lower = hinge(0.8), hinge(-0.8)
  push { target = door, impulse = {0, 0, -door:mass() / 3}, point = place + {1, 0, 0} }
  finish(function()
    near(upper:info().force.y, door:mass() * G / 2, 0.05, "each hinge has half the weight")
    near(lower:info().value, math.deg(6), 0.01, "the door turns freely")
  end)
end

do -- A slack rope does nothing until it is taut, and then stops the fall without a bounce.
  local place = next_place()
  local weight = block(place)
  local rope = constraint { type = "rope", a = weight, position = place, to = place + {0, 1, 0}, length = 3 }
  at(0.5, function()
    near(weight:position().y, -G / 8, 0.002, "free fall")
    expect.equal(rope:info().force:length(), 0, "with no load")
  end)
  at(1, function() expect.near(rope:info().value, 3, 0.001, "the rope is taut") end)
end

do -- Two free bodies that whirl on a rope keep their speed, and it gives them m v^2 / r.
  local place = next_place()
  local a, b = block(place + {1, 0, 0}), block(place - {1, 0, 0})
  local rope = constraint { type = "rope", a = a, b = b, position = a:position(), to = b:position() }
  push { target = a, impulse = {0, 10 * a:mass(), 0} }
  push { target = b, impulse = {0, -10 * a:mass(), 0} }
  at(4, function()
    near((a:velocity() - b:velocity()):length(), 20, 0.005, "nothing slows them")
    near(rope:info().force:length(), 100 * a:mass(), 0.01, "the pull")
  end)
end
