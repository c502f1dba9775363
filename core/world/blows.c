/// The calls of rubble/blows.h.
#include "core/base/check.h"
#include "core/damage/causes/bullet.h"
#include "core/damage/causes/swing.h"
#include "core/dynamics/ground_ray.h"
#include "core/geometry/measure.h"
#include "core/world/world.h"

enum { LOOK_NS = 800 };

/// A bullet that has met this many parts lodges in the last.
enum { MOST_MEETINGS = 1000 };

/// Metres and kilograms, of a 9 mm pistol bullet.
static const float USUAL_CALIBER = 0.009f, USUAL_MASS = 0.008f;

/// m/s. Far faster than any gun, and slow enough for a body to take.
static const float FASTEST = 10000;

/// Metres: across the whole world, corner to corner.
static const float RANGE = 4 * RBL_WORLD_REACH;

/// Metres by which a hole may miss a part and still lie on it.
static const float HOLE_SLACK = 0.001f;

rbl_shoot_def rbl_shoot_def_default(void) { return (rbl_shoot_def){.caliber = USUAL_CALIBER}; }

static rbl_projectile projectile_of(const rbl_shoot_def *def) {
    float scale = def->caliber / USUAL_CALIBER;
    return (rbl_projectile){def->caliber, def->mass > 0 ? def->mass : USUAL_MASS * scale * scale * scale};
}

bool rbl_shoot_def_check(const rbl_shoot_def *def, rbl_error *error) {
    if (!rbl_check_point("from", def->from, error) ||
        !rbl_check_vector("direction", def->direction, RBL_HUGE, "", error) ||
        !rbl_check_positive("energy", def->energy, " J", error) ||
        !rbl_check_range("energy", def->energy, 0, RBL_MAX_BLOW_ENERGY, " J", error) ||
        !rbl_check_range("caliber", def->caliber, 0.001f, 0.5f, " m", error) ||
        (def->mass != 0 && !rbl_check_range("mass", def->mass, 1e-6f, 10000, " kg", error)))
        return false;
    return rbl_length(rbl_normalize(def->direction)) > 0 ||
           rbl_fail(error, RBL_BAD_INPUT, "direction must not be {0, 0, 0}");
}

/// Where a bullet meets the ground or voxels. Falling voxels give it no material.
static rbl_spot scenery_spot(const rbl_world *world, const rbl_ray_hit *spot, const rbl_bullet *bullet) {
    rbl_material_id id = spot->grid ? rbl_world_voxel(world, (rbl_grid_id){spot->grid}, spot->voxel).material
                                    : world->context.rules.ground.material;
    const rbl_material *material = spot->is_falling ? NULL : rbl_world_material(world, id);
    return (rbl_spot){0, RBL_BLOW_BULLET, spot->position, spot->normal, bullet->direction, material, 0};
}

/// What a bullet does to the ground or to voxels, which it never goes through.
static void strike_scenery(rbl_world *world, const rbl_ray_hit *spot, const rbl_bullet *bullet) {
    rbl_spot contact = scenery_spot(world, spot, bullet);
    if (!contact.material) return;
    rbl_spot_spray(&world->damage, &contact, bullet->energy, bullet->projectile.caliber);
    if (spot->grid)
        rbl_world_chip_voxels(world, (rbl_grid_id){spot->grid}, spot->position, contact.blow,
                              contact.material, bullet->energy * contact.material->blows.brittleness);
}

/// The voxel or the ground that a bullet meets within `reach`, as a fate, or else that it escapes them.
static rbl_bullet_fate find_scenery(const rbl_world *world, const rbl_bullet *bullet, uint32_t part,
                                    float reach, rbl_ray_hit *spot) {
    *spot = (rbl_ray_hit){{part}, .distance = reach};
    rbl_world_raycast_voxels(world, &(rbl_ray){.from = bullet->position, .direction = bullet->direction},
                             spot);
    if (!rbl_ground_raycast(&world->context.rules.ground, bullet->position, bullet->direction, spot->distance,
                            &spot->distance, &spot->normal))
        return spot->grid ? RBL_BULLET_VOXELS : RBL_BULLET_ESCAPED;
    spot->grid = 0;
    spot->is_falling = false;
    spot->position = rbl_add_scaled(bullet->position, bullet->direction, spot->distance);
    return RBL_BULLET_GROUND;
}

/// Leaves where it met voxels or the ground in `spot`.
static rbl_bullet_fate fly(rbl_world *world, rbl_bullet *bullet, rbl_ray_hit *spot) {
    rbl_damage *damage = &world->damage;
    damage->strikes.count = damage->bullet_hits.count = 0;
    while (bullet->energy > 0 && damage->bullet_hits.count < MOST_MEETINGS) {
        rbl_meter_charge(&world->context.meter, LOOK_NS);
        rbl_chord chord;
        uint32_t part = rbl_bullet_look_ahead(&world->structure, bullet, &chord);
        rbl_bullet_fate fate = find_scenery(world, bullet, part, part ? chord.enter : RANGE, spot);
        if (fate != RBL_BULLET_ESCAPED) {
            rbl_spot scenery = scenery_spot(world, spot, bullet);
            if (scenery.material && rbl_bullet_skip(damage, bullet, &scenery)) continue;
            return fate;
        }
        if (!part) return fate;
        rbl_bullet_hit hit = rbl_bullet_meet(damage, bullet, part, chord);
        rbl_push(&world->context.heap, &damage->bullet_hits, hit);
    }
    return RBL_BULLET_LODGED;
}

static bool shoot(rbl_world *world, const rbl_shoot_def *shot, void *result, rbl_error *error) {
    if (!rbl_world_check_room_to_carve(world, error)) return false;
    rbl_bullet bullet = {projectile_of(shot), shot->from, rbl_normalize(shot->direction), shot->energy, 0};
    // A bullet that would be too fast for its energy is a heavier one.
    bullet.projectile.mass = rbl_max(bullet.projectile.mass, 2 * shot->energy / (FASTEST * FASTEST));
    rbl_ray_hit spot;
    rbl_bullet_fate fate = fly(world, &bullet, &spot);
    rbl_world_settle_damage(world);
    if (fate == RBL_BULLET_GROUND || fate == RBL_BULLET_VOXELS) {
        strike_scenery(world, &spot, &bullet);
        bullet.position = spot.position;
    }
    if (result)
        *(rbl_flight *)result = (rbl_flight){world->damage.bullet_hits.items,
                                             world->damage.bullet_hits.count,
                                             fate,
                                             bullet.position,
                                             bullet.direction,
                                             fate == RBL_BULLET_ESCAPED ? bullet.energy : 0};
    return true;
}

const rbl_shoot_row rbl_shoot_action = {
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields = {RBL_NEEDS(shoot, from, VECTOR, "Where the bullet starts."),
                     RBL_NEEDS(shoot, direction, VECTOR, "That it flies in, of any length."),
                     RBL_NEEDS(shoot, energy, NUMBER, "Joules: 500 from a pistol, 3300 from a rifle."),
                     RBL_TAKES(shoot, caliber, NUMBER, "Metres across."),
                     RBL_TAKES(shoot, mass, NUMBER,
                               "Kilograms. Default 8 g at 9 mm, and by the cube of the caliber.",
                               .is_positive = true)},
    .defaults = rbl_shoot_def_default,
    .check = rbl_shoot_def_check,
    .perform = shoot,
};

bool rbl_world_shoot(rbl_world *world, const rbl_shoot_def *def, rbl_flight *flight, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_SHOOT, .shoot = *def}, flight, error);
}

rbl_swing_def rbl_swing_def_default(void) {
    return (rbl_swing_def){.blow = RBL_BLOW_BLUNT, .radius = 0.08f, .mass = 2};
}

bool rbl_swing_def_check(const rbl_swing_def *def, rbl_error *error) {
    if (def->blow != RBL_BLOW_BLUNT && def->blow != RBL_BLOW_SLASH)
        return rbl_fail(error, RBL_BAD_INPUT, "blow must be blunt or slash, got %d", (int)def->blow);
    return rbl_check_range("energy", def->energy, 0, RBL_MAX_BLOW_ENERGY, " J", error) &&
           rbl_check_range("radius", def->radius, 0.001f, 10, " m", error) &&
           rbl_check_range("mass", def->mass, 0.001f, 1e6f, " kg", error) &&
           (!def->has_point || rbl_check_point("point", def->point, error)) &&
           rbl_check_vector("direction", def->direction, RBL_HUGE, "", error);
}

static bool swing(rbl_world *world, const rbl_swing_def *def, void *result, rbl_error *error) {
    (void)result;
    rbl_swing_def blow = *def;
    if (!rbl_world_check_room_to_carve(world, error)) return false;
    blow.mass = rbl_max(blow.mass, 2 * blow.energy / (FASTEST * FASTEST));
    rbl_damage_swing(&world->damage, &blow);
    rbl_world_settle_damage(world);
    return true;
}

const rbl_swing_row rbl_swing_action = {
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields = {RBL_NEEDS(swing, target, PART, NULL),
                     RBL_TAKES(swing, blow, CHOICE, NULL, .choices = rbl_blow_names),
                     RBL_NEEDS(swing, energy, NUMBER, NULL), RBL_TAKES(swing, radius, NUMBER, NULL),
                     RBL_TAKES(swing, mass, NUMBER, NULL),
                     RBL_TAKES(swing, point, VECTOR, NULL, RBL_GIVEN_IF(swing.has_point)),
                     RBL_TAKES(swing, direction, VECTOR, NULL)},
    .defaults = rbl_swing_def_default,
    .check = rbl_swing_def_check,
    .perform = swing,
};

bool rbl_world_swing(rbl_world *world, const rbl_swing_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_SWING, .swing = *def}, NULL, error);
}

rbl_scars rbl_world_scars(const rbl_world *world, rbl_part_id part) {
    const rbl_scar_record *record = rbl_world_check_part(world, part, NULL)
                                        ? rbl_scars_find(&world->damage.scars, &world->structure, part.index)
                                        : NULL;
    if (!record) return (rbl_scars){0};
    return (rbl_scars){record->holes.items,  record->spalls.items, record->holes.count,
                       record->spalls.count, record->layers,       record->stage};
}

bool rbl_world_part_holds(const rbl_world *world, rbl_part_id part, rbl_vec3 point) {
    return rbl_world_check_part(world, part, NULL) &&
           rbl_distance(rbl_polytope_nearest(rbl_part_at(&world->structure, part.index)->shape, point),
                        point) <= HOLE_SLACK;
}
