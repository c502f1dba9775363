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

/// Seconds a metre: a jet of gas reaches this times its speed and its hole's radius.
static const float GAS_REACH = 1.2f;

double rbl_container_pressure(const rbl_container *container) {
    return RBL_ATMOSPHERE * container->amount / container->room;
}

static const rbl_part *part_of(const rbl_fluids *fluids, const rbl_container *container) {
    return rbl_part_at(fluids->structure, container->part);
}

static double height_of(const rbl_container *container, const rbl_orifice *hole) {
    return rbl_ddot(rbl_widen(hole->position), rbl_widen(container->up));
}

/// Cubic metres of free gas a second through each square metre of jet. The gas keeps its temperature, and the
/// hole chokes once the pressure outside is under half of that inside.
static double gas_flux(const rbl_container *container) {
    double pressure = rbl_container_pressure(container);
    if (pressure <= LEAST_PRESSURE) return 0;
    double inside = 1 + pressure / RBL_ATMOSPHERE, throat = rbl_dmax(1, inside / 2);
    return sqrt(2 * RBL_ATMOSPHERE / container->def.contents.density * throat * (inside - throat));
}

/// Torricelli's law.
static double liquid_speed(const rbl_container *container, const rbl_orifice *hole, double gravity) {
    double head = container->level - height_of(container, hole);
    return head > (hole->flow > 0 ? LEAST_HEAD : STARTING_HEAD) && container->amount > 0
               ? sqrt(2 * gravity * head)
               : 0;
}

rbl_leak rbl_stream_describe(const rbl_fluids *fluids, rbl_stream jet) {
    const rbl_orifice *hole = &jet.container->holes.items[jet.hole];
    rbl_pose pose = rbl_part_pose(fluids->structure, part_of(fluids, jet.container));
    rbl_leak leak = {
        .part = {jet.container->part},
        .position = rbl_pose_apply(pose, hole->position),
        .direction = rbl_rotate(pose.rotation, hole->normal),
        .landing = hole->landing.position,
        .radius = hole->radius,
        .speed = hole->speed,
        .flow = (float)(hole->flow * RBL_LITERS_PER_M3),
        .fluid = &jet.container->def.contents,
        .alight = hole->fire.alight,
    };
    if (leak.fluid->gas)
        leak.landing = rbl_add_scaled(leak.position, leak.direction, GAS_REACH * hole->radius * hole->speed);
    return leak;
}

static void aim(const rbl_fluids *fluids, rbl_stream jet) {
    rbl_leak leak = rbl_stream_describe(fluids, jet);
    rbl_vec3 carried = rbl_part_motion(fluids->structure, jet.container->part).velocity;
    jet.container->holes.items[jet.hole].landing =
        rbl_fluids_follow(fluids, rbl_add_scaled(leak.position, leak.direction, CLEARANCE),
                          rbl_add_scaled(carried, leak.direction, leak.speed));
}

static void report_start(const rbl_fluids *fluids, rbl_stream jet) {
    rbl_leak leak = rbl_stream_describe(fluids, jet);
    rbl_emit(rbl_fluids_context(fluids),
             (rbl_event){.type = RBL_EVENT_LEAK,
                         .part = leak.part,
                         .position = leak.position,
                         .direction = leak.direction,
                         .liters = (float)(jet.container->amount * RBL_LITERS_PER_M3)});
}

static void stop(rbl_orifice *hole) {
    hole->speed = 0;
    hole->flow = 0;
    hole->fire.alight = false;
}

/// Sets each hole's speed and flow, and returns the sum of the flows.
static double find_flows(rbl_fluids *fluids, rbl_container *container, bool is_tick) {
    rbl_context *context = rbl_fluids_context(fluids);
    bool is_gas = container->def.contents.gas;
    double flux = is_gas ? gas_flux(container) : 0, total = 0;
    // Gas is denser in the hole than outside, and so slower.
    double squeeze = is_gas ? rbl_dmax(1, (1 + rbl_container_pressure(container) / RBL_ATMOSPHERE) / 2) : 1;
    for (uint32_t i = 0; i < container->holes.count; i++) {
        rbl_orifice *hole = &container->holes.items[i];
        if (!is_gas) flux = liquid_speed(container, hole, context->rules.gravity);
        if (flux == 0) {
            stop(hole);
            continue;
        }
        bool starts = hole->flow == 0;
        hole->speed = (float)(flux / squeeze);
        hole->flow = DISCHARGE * RBL_PI * hole->radius * hole->radius * flux;
        total += hole->flow;
        rbl_stream jet = {container, i};
        rbl_push(&context->heap, &fluids->jets, jet);
        if (starts) report_start(fluids, jet);
        if (!is_gas && (starts || is_tick)) aim(fluids, jet);
    }
    return total;
}

/// What would be left if it ran for ever as it stands.
static double dregs_of(const rbl_container *container) {
    if (container->def.contents.gas) return 0;
    double lowest = DBL_MAX;
    for (uint32_t i = 0; i < container->holes.count; i++)
        lowest = rbl_dmin(lowest, height_of(container, &container->holes.items[i]));
    return rbl_dmax(rbl_cavity_fill(container->cavity, container->up, lowest).volume, 0);
}

static void drain(rbl_fluids *fluids, rbl_container *container, bool is_tick) {
    rbl_context *context = rbl_fluids_context(fluids);
    const rbl_fluid *fluid = &container->def.contents;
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

void rbl_fluids_stop_jets(rbl_fluids *fluids, rbl_container *container) {
    if (!container->is_running) return;
    container->is_running = false;
    for (uint32_t i = 0; i < container->holes.count; i++) stop(&container->holes.items[i]);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fluids->jets.count; i++)
        if (fluids->jets.items[i].container != container) fluids->jets.items[kept++] = fluids->jets.items[i];
    fluids->jets.count = kept;
}

/// Returns whether it must be watched still.
static bool watch(rbl_fluids *fluids, rbl_container *container, bool is_tick) {
    const rbl_part *part = part_of(fluids, container);
    if (!rbl_part_is_present(part) || !container->holes.count) return false;
    rbl_vec3 up = rbl_unrotate(rbl_part_pose(fluids->structure, part).rotation, rbl_vec(0, 1, 0));
    bool has_turned = up.x != container->up.x || up.y != container->up.y || up.z != container->up.z;
    container->up = up;
    if (container->is_running || has_turned) drain(fluids, container, is_tick);
    return container->is_running || container->amount > 0;
}

void rbl_fluids_step(rbl_fluids *fluids) {
    if (!fluids->watched.count && !fluids->pools.count) return;
    rbl_context *context = rbl_fluids_context(fluids);
    double rate = context->rules.rate;
    bool is_tick =
        floor(context->step * RBL_FLUID_RATE / rate) > floor((context->step - 1) * RBL_FLUID_RATE / rate);
    rbl_meter_charge(&context->meter, (uint64_t)fluids->watched.count * WATCH_NS);
    uint32_t kept = 0;
    fluids->jets.count = 0;
    for (uint32_t i = 0; i < fluids->watched.count; i++) {
        rbl_container *container = fluids->watched.items[i];
        container->is_watched = watch(fluids, container, is_tick);
        if (container->is_watched) fluids->watched.items[kept++] = container;
    }
    fluids->watched.count = kept;
    if (!is_tick) return;
    rbl_fluids_burn(fluids);
    rbl_fluids_settle_pools(fluids);
}
