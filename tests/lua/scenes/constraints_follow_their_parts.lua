-- What becomes of a constraint as its parts are cut, broken, moved, removed and restored.
scene { duration = 4, rate = 30 } -- The solver takes two of its own steps to each of these.

local function door(z)
  local whole = object { position = {0, 0, z} }
  local post = whole:box { size = {0.1, 2.2, 0.1}, position = {-0.05, 1.1, 0}, material = "wood", grounded = true }
  local leaf = whole:box { size = {1, 2, 0.04}, position = {0.5, 1.15, 0}, material = "wood" }
  return whole, post, leaf, constraint { type = "hinge", a = leaf, b = post, position = {0, 1.15, z + 0.06}, axis = {0, 1, 0} }
end

local function breaks_of(tie)
  local found = {}
  for _, event in ipairs(events "constraint_break") do
    if event.constraint == tie then found[#found + 1] = event end
  end
  return found
end

do -- It replaces a bond, and a restore brings it back in the bond's place.
  local whole, post, leaf, hinge = door(0)
  local knob = whole:box { size = {0.05, 0.05, 0.05}, position = {0.9, 1.1, 0.045}, material = "steel" }
  expect(not bond(post, leaf) and leaf:state() == "loose" and bond(leaf, knob), "the leaf is loose, and still takes parts")
  at(0.5, function()
    expect.equal(#events "detach", 0, "building is no event")
    expect.near(knob:position().y, 1.1, 0.002, "the hinge holds it up")
    destroy { target = post }
    expect(hinge:info().broken, "it goes with its post")
  end)
  at(1.5, function()
    expect(#breaks_of(hinge) == 1 and breaks_of(hinge)[1].force == 0, "which is reported, with no load")
    restore { target = whole }
    expect(not hinge:info().broken and not bond(post, leaf), "a restore brings it back")
  end)
  at(2, function()
    expect.near(leaf:position().y, 1.15, 0.002, "and it holds again")
    move { target = whole, position = {10, 0, 0} }
  end)
  at(3, function()
    expect.near((leaf:position() - {10.5, 1.15, 0}):length(), 0, 0.005, "it moves with its object")
    remove { target = whole }
    expect(hinge:info().broken, "and is removed with it")
  end)
  finish(function() expect.equal(#breaks_of(hinge), 1, "with no event") end)
end

do -- The anchor passes to the piece that has it, until that is cut away too.
  local plank = object {}:box { size = {0.2, 2, 0.2}, position = {0, 3, 5}, material = "wood" }
  local mass = plank:mass()
  local rope = constraint { type = "rope", a = plank, position = {0, 4, 5}, to = {0, 5, 5} }
  at(1, function()
    expect(plank:asleep(), "what hangs sleeps")
    carve { position = {0, 3, 5}, size = {1, 0.4, 1} }
  end)
  at(2, function()
    expect.near(rope:info().force.y, 0.4 * mass * 9.81, 0.01 * mass * 9.81, "the rope bears the upper piece alone")
    carve { position = {0, 4, 5}, size = {1, 0.2, 1} }
    expect(rope:info().broken, "no piece holds the anchor now")
  end)
end

do -- A sleeper falls with the beam that it hangs from, and is drawn after one that is moved.
  local function hang(z)
    local crane = object { position = {0, 6, z} }
    local beam = crane:box { size = {1, 0.2, 0.2}, material = "steel", grounded = true }
    local weight = object {}:box { size = {0.3, 0.3, 0.3}, position = {0, 4, z}, material = "steel" }
    return crane, weight, constraint { type = "rope", a = weight, b = beam, position = {0, 4, z}, to = {0, 6, z} }
  end
  local falling, dropped = hang(10)
  local rising, lifted, rope = hang(15)
  at(1, function()
    expect(dropped:asleep() and lifted:asleep(), "both sleep")
    release { target = falling }
    move { target = rising, position = {0, 6.2, 15} }
  end)
  at(1.5, function() expect.near(dropped:position().y, 4 - 9.81 / 8, 0.03, "one falls freely") end)
  finish(function()
    expect.near(lifted:position().y, 4.2, 0.002, "the other is lifted")
    expect(not rope:info().broken, "on its rope")
  end)
end

do -- A crane that is driven carries its load along.
  local crane = object { position = {0, 6, 25} }
  local beam = crane:box { size = {1, 0.2, 0.2}, material = "steel", grounded = true }
  local weight = object {}:box { size = {0.3, 0.3, 0.3}, position = {0.3, 5, 25}, material = "steel" }
  constraint { type = "weld", a = weight, b = beam, position = {0.3, 6, 25} }
  drive { time = 1, target = crane, velocity = {1, 0.5, 0}, spin = {0, 90, 0}, duration = 2 }
  at(2, function()
    expect.near((weight:position() - {1, 5.5, 24.7}):length(), 0, 0.002, "the load keeps its place on a driven beam")
    expect.near(weight:spin().y, 90, 0.5, "and turns with it")
  end)
end

do -- Under stress, a beam bears what hangs from it as it does what stands on it.
  local function cantilever(z, hangs)
    local whole = object { position = {0, 0, z}, stress = true }
    whole:box { size = {0.2, 3, 0.2}, position = {-0.1, 1.5, 0}, material = "wood", grounded = true }
    local beam = whole:box { size = {2, 0.1, 0.1}, position = {1, 2.5, 0}, material = "wood" }
    local weight = object {}:box { size = {0.2, 0.2, 0.2}, position = {1.8, hangs and 1.5 or 2.65, z}, material = "steel" }
    if hangs then constraint { type = "rope", a = weight, b = beam, position = weight:position(), to = {1.8, 2.5, z} } end
    return beam, weight
  end
  local pulled, weight = cantilever(30, true)
  local pressed = cantilever(35, false)
  at(2, function()
    expect.near(pulled:utilisation() / pressed:utilisation(), 1, 0.01, "the same load")
    destroy { target = weight }
  end)
  at(3, function() expect(pulled:utilisation() < 0.2 * pressed:utilisation(), "which goes with the rope") end)
end

do -- One that is made in play cuts a bond at once, and no restore brings it back.
  local shelf = object { position = {0, 0, 20} }
  local post = shelf:box { size = {0.1, 2, 0.1}, position = {-0.05, 1, 0}, grounded = true }
  local board = shelf:box { size = {1, 0.05, 0.1}, position = {0.5, 1.5, 0} }
  local hinge
  at(1, function()
    hinge = constraint { type = "hinge", a = board, b = post, position = {0, 1.475, 20}, axis = {0, 0, 1}, limits = {-20, 0} }
  end)
  at(2, function()
    expect.near(hinge:info().value, -20, 0.1, "the board drops to its stop")
    restore { target = shelf }
  end)
  finish(function() expect(hinge:info().broken and bond(post, board), "the bond is back in its place") end)
end
