/// What runs out of the holes of containers in a step.
#include "core/geometry/precise.h"
#include "core/matter/parts/bodies.h"
#include "core/matter/parts/parts.h"
#include "core/systems/fluids/cavity.h"
#include "core/systems/fluids/fluids.h"
#include "rubble/maths.h"

enum { WATCH_NS = 30, LEVEL_FACE_NS = 150, HOLE_NS = 100 };

/// A jet from a sharp-edged hole narrows to this share of the hole's area.
static const double DISCHARGE = 0.61;

/// Metres of liquid over a hole, and pascals of gas, at which it stops running.
static const double LEAST_HEAD = 1e-7, LEAST_PRESSURE = 1e-3;

/// Metres of liquid at which it starts. With less, the tremor of a body at rest would keep it dripping.
static const double STARTING_HEAD = 0.0005;

/// Metres outside its hole at which a jet starts.
static const float CLEARANCE = 0.002f;

static double height_of(const rbl_container *container, const rbl_orifice *hole) {
    return rbl_ddot(rbl_widen(hole->position), rbl_widen(container->up));
}

/// Cubic metres of free gas a second through each square metre of jet. The gas keeps its temperature, and the
/// hole chokes once the pressure outside is under half of that inside.
static double gas_flux(const rbl_container *container) {
    double pressure = rbl_container_pressure(container);
    if (pressure <= LEAST_PRESSURE) return 0;
    double inside = 1 + pressure / RBL_ATMOSPHERE, throat = rbl_dmax(1, inside / 2);
    return sqrt(2 * RBL_ATMOSPHERE / container->fluid->density * throat * (inside - throat));
}

/// Torricelli's law.
static double liquid_speed(const rbl_container *container, const rbl_orifice *hole, double gravity) {
    double head = container->level - height_of(container, hole);
    return head > (hole->flow > 0 ? LEAST_HEAD : STARTING_HEAD) && container->amount > 0
               ? sqrt(2 * gravity * head)
               : 0;
}

static void aim(const rbl_fluids *fluids, rbl_fluid_jet jet) {
    rbl_leak leak = rbl_fluid_jet_describe(fluids, jet);
    rbl_vec3 carried = rbl_part_motion(fluids->structure, jet.container->part).velocity;
    jet.container->holes.items[jet.hole].landing =
        rbl_fluids_trace(fluids, rbl_add_scaled(leak.position, leak.direction, CLEARANCE),
                         rbl_add_scaled(carried, leak.direction, leak.speed));
}

static void report_start(const rbl_fluids *fluids, rbl_fluid_jet jet) {
    rbl_leak leak = rbl_fluid_jet_describe(fluids, jet);
    rbl_emit(rbl_fluids_context(fluids),
             (rbl_event){.type = RBL_EVENT_LEAK,
                         .part = leak.part,
                         .position = leak.position,
                         .direction = leak.direction,
                         .liters = (float)(jet.container->amount * RBL_LITERS_PER_M3)});
}

/// Sets each hole's speed and flow, and returns the sum of the flows.
static double find_flows(rbl_fluids *fluids, rbl_container *container, bool is_tick) {
    rbl_context *context = rbl_fluids_context(fluids);
    bool is_gas = container->fluid->gas;
    double flux = is_gas ? gas_flux(container) : 0, total = 0;
    // Gas is denser in the hole than outside, and so slower.
    double squeeze = is_gas ? rbl_dmax(1, (1 + rbl_container_pressure(container) / RBL_ATMOSPHERE) / 2) : 1;
    for (uint32_t i = 0; i < container->holes.count; i++) {
        rbl_orifice *hole = &container->holes.items[i];
        if (!is_gas) flux = liquid_speed(container, hole, context->rules.gravity);
        if (flux == 0) {
            rbl_orifice_stop(hole);
            continue;
        }
        bool starts = hole->flow == 0;
        hole->speed = (float)(flux / squeeze);
        hole->flow = DISCHARGE * RBL_PI * hole->radius * hole->radius * flux;
        total += hole->flow;
        rbl_fluid_jet jet = {container, i};
        rbl_push(&context->heap, &fluids->jets, jet);
        if (starts) report_start(fluids, jet);
        if (!is_gas && (starts || is_tick)) aim(fluids, jet);
    }
    return total;
}

/// What would be left if it ran for ever as it stands.
static double dregs_of(const rbl_container *container) {
    if (container->fluid->gas) return 0;
    double lowest = DBL_MAX;
    for (uint32_t i = 0; i < container->holes.count; i++)
        lowest = rbl_dmin(lowest, height_of(container, &container->holes.items[i]));
    return rbl_dmax(rbl_cavity_fill(container->cavity, container->up, lowest).volume, 0);
}

static void drain(rbl_fluids *fluids, rbl_container *container, bool is_tick) {
    rbl_context *context = rbl_fluids_context(fluids);
    const rbl_fluid *fluid = container->fluid;
    rbl_assert(container->holes.count && container->amount >= 0);
    if (!fluid->gas)
        container->level =
            rbl_cavity_level(container->cavity, container->up, container->amount, container->level);
    rbl_meter_charge(&context->meter, (uint64_t)container->cavity->face_count * LEVEL_FACE_NS +
                                          (uint64_t)container->holes.count * HOLE_NS);
    double total = find_flows(fluids, container, is_tick);
    container->is_running = total > 0;
    if (container->is_running) {
        double left = rbl_dmax(container->amount - total / context->rules.rate, dregs_of(container));
        double lost = rbl_dmax(container->amount - left, 0);
        container->amount = rbl_dmin(container->amount, left);
        for (uint32_t i = 0; i < container->holes.count && !fluid->gas; i++) {
            rbl_orifice *hole = &container->holes.items[i];
            if (hole->flow > 0)
                hole->pool =
                    rbl_fluids_pour(fluids, fluid, hole->landing, lost * hole->flow / total, hole->pool);
        }
    } else if (fluid->gas) {
        container->amount = 0;
    }
    rbl_container_weigh(fluids, container, !container->is_running);
}

/// Returns whether it must be watched still.
static bool watch(rbl_fluids *fluids, rbl_container *container, bool is_tick) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    if (!rbl_part_is_present(part) || !container->holes.count) {
        rbl_fluids_stop_jets(fluids, container);
        return false;
    }
    rbl_vec3 up = rbl_unrotate(rbl_part_pose(fluids->structure, part).rotation, rbl_vec(0, 1, 0));
    bool has_turned = up.x != container->up.x || up.y != container->up.y || up.z != container->up.z;
    container->up = up;
    if (container->is_running || has_turned) drain(fluids, container, is_tick);
    return container->is_running || container->amount > 0;
}

void rbl_fluids_leak(rbl_fluids *fluids, bool is_tick) {
    rbl_meter_charge(&rbl_fluids_context(fluids)->meter, (uint64_t)fluids->watched.count * WATCH_NS);
    uint32_t kept = 0;
    fluids->jets.count = 0;
    for (uint32_t i = 0; i < fluids->watched.count; i++) {
        rbl_container *container = fluids->watched.items[i];
        container->is_watched = watch(fluids, container, is_tick);
        if (container->is_watched) fluids->watched.items[kept++] = container;
    }
    fluids->watched.count = kept;
}
