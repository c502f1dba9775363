/// Where liquids end up.
#include "core/dynamics/ground.h"
#include "core/systems/fluids/fluids.h"
#include "rubble/maths.h"

enum { CAST_NS = 400, POOL_NS = 5, MOST_ARCS = 40, MOST_SLIDES = 100, MOST_POOLS = 1024 };

/// Seconds of flight that one straight stretch of a jet stands for.
static const float ARC_SECONDS = 0.06f;

/// The upward share of the normal of a surface that holds a liquid: a slope of 5 degrees.
static const float LEVEL_ENOUGH = 0.996f;

/// Metres: how far a liquid slides at a time, and how far off the surface it is kept.
static const float SLIDE = 0.2f, CLEARANCE = 0.002f;

/// Metres: the gap to a pool across which a liquid joins it.
static const float JOINING_GAP = 0.15f;

/// The floor round a raised pool is tried at radii that grow by a factor, and by some metres.
static const float FLOOR_FACTOR = 1.1f, FLOOR_STRIDE = 0.05f;

static const rbl_vec3 DOWN = {0, -1, 0};

typedef struct {
    rbl_vec3 from, direction;
    rbl_resting_place place;
    rbl_vec3 normal;
} liquid_ray;

static float meet(liquid_ray *self, float distance, rbl_vec3 normal) {
    self->place = (rbl_resting_place){rbl_add_scaled(self->from, self->direction, distance), true, true};
    self->normal = normal;
    return distance;
}

/// The ground is taken as flat along the stretch, at the height that it has under its end.
static void try_ground(liquid_ray *self, const rbl_ground_def *ground, float reach) {
    rbl_vec3 end = rbl_add_scaled(self->from, self->direction, reach);
    float height = rbl_ground_height(ground, end.x, end.z);
    if (end.y > height) return;
    bool comes_down = self->from.y > height && self->direction.y < 0;
    meet(self, comes_down ? (height - self->from.y) / self->direction.y : 0, rbl_vec(0, 1, 0));
    rbl_vec3 *point = &self->place.position;
    point->y = rbl_ground_height(ground, point->x, point->z);
    self->place.is_raised = false;
    if (!ground->heights) return;
    rbl_ground_triangle facet =
        rbl_ground_triangle_at(ground, rbl_ground_column(ground, point->x), rbl_ground_row(ground, point->z));
    self->normal = rbl_normalize(rbl_vec(-facet.slope_x, 1, -facet.slope_z));
}

/// The first thing that stands along a straight stretch.
static liquid_ray cast(const rbl_fluids *fluids, rbl_vec3 from, rbl_vec3 direction, float reach) {
    liquid_ray self = {from, direction, .place.position = rbl_add_scaled(from, direction, reach)};
    rbl_meter_charge(&rbl_fluids_context(fluids)->meter, CAST_NS);
    rbl_matter_ray ray = {{.from = from, .direction = direction}, .use = RBL_RAY_FIRM};
    rbl_matter_hit met = rbl_matter_cast(fluids->matter, ray, reach);
    if (met.kind) reach = meet(&self, met.at.distance, met.at.normal);
    try_ground(&self, &rbl_fluids_context(fluids)->rules.ground, reach);
    return self;
}

static liquid_ray drop(const rbl_fluids *fluids, rbl_vec3 from) {
    return cast(fluids, from, DOWN, from.y + RBL_WORLD_REACH + 1);
}

rbl_resting_place rbl_fluids_trace(const rbl_fluids *fluids, rbl_vec3 from, rbl_vec3 velocity) {
    float fall = rbl_fluids_context(fluids)->rules.gravity * ARC_SECONDS;
    liquid_ray met = {.place.position = from};
    for (int i = 0; i < MOST_ARCS && !met.place.exists && (velocity.x != 0 || velocity.z != 0); i++) {
        rbl_vec3 way = rbl_scale(rbl_add_scaled(velocity, DOWN, fall / 2), ARC_SECONDS);
        met = cast(fluids, met.place.position, rbl_normalize(way), rbl_length(way));
        velocity = rbl_add_scaled(velocity, DOWN, fall);
    }
    if (!met.place.exists) met = drop(fluids, met.place.position);
    for (int i = 0; i < MOST_SLIDES && met.place.exists && met.normal.y < LEVEL_ENOUGH; i++) {
        rbl_vec3 off = rbl_add_scaled(met.place.position, met.normal, CLEARANCE);
        rbl_vec3 downhill = rbl_normalize(rbl_vec(met.normal.x, 0, met.normal.z));
        liquid_ray next =
            drop(fluids, rbl_add_scaled(off, downhill, met.normal.y > 0 ? SLIDE * met.normal.y : 0));
        // In a hollow between slopes it can get no lower.
        if (next.place.exists && next.place.position.y >= met.place.position.y) break;
        met = next;
    }
    return met.place;
}

static bool takes(const rbl_puddle *pool, const rbl_fluid *fluid, rbl_resting_place place) {
    rbl_vec3 arm = rbl_sub(place.position, pool->place.position);
    float reach = pool->radius + JOINING_GAP;
    return rbl_dot(arm, arm) <= reach * reach && place.is_raised == pool->place.is_raised &&
           (!place.is_raised || fabsf(arm.y) < RBL_POOL_STEP / 2) && pool->volume > 0 && pool->fluid == fluid;
}

rbl_puddle *rbl_fluids_pool_at(const rbl_fluids *fluids, const rbl_fluid *fluid, rbl_resting_place place,
                               uint32_t hint) {
    if (!place.exists) return NULL;
    rbl_puddle *pools = fluids->pools.items;
    if (hint < fluids->pools.count && takes(&pools[hint], fluid, place)) return &pools[hint];
    rbl_meter_charge(&rbl_fluids_context(fluids)->meter, (uint64_t)fluids->pools.count * POOL_NS);
    for (uint32_t i = 0; i < fluids->pools.count; i++)
        if (takes(&pools[i], fluid, place)) return &pools[i];
    return NULL;
}

/// Once there are too many, the nearest of the same liquid that holds all it is given.
static rbl_puddle *start_pool(rbl_fluids *fluids, const rbl_fluid *fluid, rbl_resting_place place) {
    rbl_puddle *nearest = NULL;
    for (uint32_t i = 0; fluids->pools.count >= MOST_POOLS && i < fluids->pools.count; i++) {
        rbl_puddle *pool = &fluids->pools.items[i];
        if (pool->place.is_raised || pool->fluid != fluid) continue;
        if (!nearest || rbl_distance(pool->place.position, place.position) <
                            rbl_distance(nearest->place.position, place.position))
            nearest = pool;
    }
    if (nearest) return nearest;
    rbl_push(&rbl_fluids_context(fluids)->heap, &fluids->pools, (rbl_puddle){place, .fluid = fluid});
    return &fluids->pools.items[fluids->pools.count - 1];
}

/// Looks for an edge of the floor, a little farther out than it is known to reach.
static void try_floor(const rbl_fluids *fluids, rbl_puddle *pool) {
    const float half = 0.70710678f;
    static const float ways[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    float radius = pool->floor_radius * FLOOR_FACTOR + FLOOR_STRIDE;
    for (size_t i = 0; i < RBL_COUNT_OF(ways); i++) {
        float along = ways[i][0] != 0 && ways[i][1] != 0 ? half * radius : radius;
        rbl_vec3 rim =
            rbl_add(pool->place.position, rbl_vec(ways[i][0] * along, RBL_POOL_STEP, ways[i][1] * along));
        // A second try beside the first, which may have found the crack between two slabs.
        if (cast(fluids, rim, DOWN, 2 * RBL_POOL_STEP).place.exists ||
            cast(fluids, rbl_add(rim, rbl_vec(CLEARANCE, 0, CLEARANCE)), DOWN, 2 * RBL_POOL_STEP)
                .place.exists)
            continue;
        pool->overflows = true;
        pool->outlet = rbl_fluids_trace(fluids, rim, rbl_vec(0, 0, 0));
        return;
    }
    pool->floor_radius = radius;
}

/// Spreads a pool to its liquid's depth, and returns the volume that goes over an edge.
static double spread(const rbl_fluids *fluids, rbl_puddle *pool) {
    double per_radius_squared = RBL_PI * pool->fluid->pool_depth, volume = pool->volume;
    float radius = (float)sqrt(volume / per_radius_squared);
    while (pool->place.is_raised && !pool->overflows && pool->floor_radius < radius) try_floor(fluids, pool);
    float widest = rbl_max(pool->floor_radius, FLOOR_STRIDE);
    if (pool->overflows && radius > widest) {
        radius = widest;
        pool->volume = per_radius_squared * radius * radius;
    }
    pool->has_grown |= radius > pool->radius;
    pool->radius = rbl_max(pool->radius, radius);
    return volume - pool->volume;
}

/// A pool on the ground moves toward where it is fed. A raised one stays where its floor has been tried.
static void feed(const rbl_fluids *fluids, rbl_puddle *pool, rbl_vec3 position, double volume) {
    rbl_assert(volume > 0);
    pool->volume += volume;
    pool->fed += volume;
    if (pool->place.is_raised) return;
    rbl_vec3 *center = &pool->place.position;
    *center = rbl_lerp(*center, position, (float)(volume / pool->volume));
    center->y = rbl_ground_height(&rbl_fluids_context(fluids)->rules.ground, center->x, center->z);
}

uint32_t rbl_fluids_pour(rbl_fluids *fluids, const rbl_fluid *fluid, rbl_resting_place place, double volume,
                         uint32_t hint) {
    rbl_assert(!fluid->gas && volume >= 0);
    // An outlet is a whole step below its pool, and joins none that is half a step above it. So this ends.
    for (bool is_first = true; place.exists && volume > 0; is_first = false) {
        rbl_puddle *pool = rbl_fluids_pool_at(fluids, fluid, place, hint);
        if (!pool) pool = start_pool(fluids, fluid, place);
        if (is_first) hint = (uint32_t)(pool - fluids->pools.items);
        feed(fluids, pool, place.position, volume);
        volume = spread(fluids, pool);
        place = pool->outlet;
    }
    return hint;
}

/// Empties a pool into whatever is at a place, and takes its fire along.
static void move_pool(rbl_fluids *fluids, uint32_t index, rbl_resting_place place, uint32_t hint) {
    rbl_puddle pool = fluids->pools.items[index];
    fluids->pools.items[index].volume = 0;
    rbl_assert(pool.volume > 0);
    if (!place.exists) return;
    hint = rbl_fluids_pour(fluids, pool.fluid, place, pool.volume, hint);
    fluids->pools.items[hint].fire.alight |= pool.fire.alight;
}

/// Takes in the pools whose centres one has reached.
static void swallow_neighbours(rbl_fluids *fluids, uint32_t index) {
    fluids->pools.items[index].has_grown = false;
    rbl_meter_charge(&rbl_fluids_context(fluids)->meter, (uint64_t)fluids->pools.count * POOL_NS);
    for (uint32_t i = 0; i < fluids->pools.count; i++) {
        const rbl_puddle *other = &fluids->pools.items[i];
        if (i != index && other->volume > 0 && takes(&fluids->pools.items[index], other->fluid, other->place))
            move_pool(fluids, i, other->place, index);
    }
}

void rbl_fluids_settle_pools(rbl_fluids *fluids) {
    for (uint32_t i = 0; i < fluids->pools.count; i++) {
        rbl_puddle pool = fluids->pools.items[i];
        rbl_vec3 above = rbl_add(pool.place.position, rbl_vec(0, RBL_POOL_STEP, 0));
        if (pool.volume <= 0) continue;
        if (pool.place.is_raised && !cast(fluids, above, DOWN, 2 * RBL_POOL_STEP).place.exists)
            move_pool(fluids, i, rbl_fluids_trace(fluids, above, rbl_vec(0, 0, 0)), 0);
        else if (pool.has_grown)
            swallow_neighbours(fluids, i);
    }
    rbl_keep_if(&fluids->pools, i, fluids->pools.items[i].volume > 0);
}
