#include "core/matter/parts/objects.h"
#include "core/systems/soil/site.h"
#include "rubble/maths.h"

enum { POINT_NS = 8 };

/// A footing starts to move when it has the first share of its way still to go, and stops at the second. The
/// gap keeps the last nudge to a body that lies on it from starting it again.
static const double STARTING_SHARE = 1e-2, STOPPING_SHARE = 1e-4;

/// Metres. The least that is added to its way in that reckoning; the least for which its parts are moved; and
/// the least that is reported before it rests.
static const double LEAST_WAY = 1e-3, LEAST_NUDGE = 1e-4, LEAST_REPORTED = 1e-3;

/// m/s, at which ground that offers next to nothing gives way.
static const double TOP_SPEED = 2;

/// Radians of tilt after which a stressed object is solved again.
static const double LEAST_RESTRESSED = 0.005;

static const float SECONDS_BETWEEN_REPORTS = 1;

static rbl_site *site_of(const rbl_soil *soil, uint32_t object) {
    return object < soil->sites.count ? soil->sites.items[object] : NULL;
}

static void wake(rbl_soil *soil, rbl_site *self) {
    if (!self->is_awake) rbl_push(&soil->structure->context->heap, &soil->awake, self->footing.object);
    self->is_awake = self->needs_weighing = true;
}

/// NULL for firm ground.
static const rbl_material_soil *soil_under(const rbl_soil *soil, uint32_t index) {
    const rbl_object *object = rbl_object_at(soil->structure, index);
    const rbl_ground_def *def = &soil->structure->context->rules.ground;
    bool is_soft = object->soil == RBL_SOIL_AS_GROUND ? def->soft : object->soil == RBL_SOIL_SOFT;
    const rbl_material *material =
        object->soil_material ? object->soil_material : rbl_library_get(soil->library, def->material, NULL);
    return is_soft && def->present && material->soil.subgrade > 0 ? &material->soil : NULL;
}

static void take_shift(rbl_soil *soil, uint32_t index) {
    rbl_heap *heap = &soil->structure->context->heap;
    soil->has_shifted.items[index] = false;
    if (!soil_under(soil, index)) return;
    while (soil->sites.count <= index) rbl_push(heap, &soil->sites, NULL);
    if (!soil->sites.items[index]) soil->sites.items[index] = rbl_alloc(heap, sizeof(rbl_site));
    rbl_site *self = soil->sites.items[index];
    self->footing.object = index;
    self->needs_survey = true;
    wake(soil, self);
}

static void note_loaded(void *context, uint32_t part) {
    rbl_soil *soil = context;
    rbl_site *self = site_of(soil, rbl_part_at(soil->structure, part)->traits.object);
    if (self && self->footing.sole.count) wake(soil, self);
}

static void notice(void *self, const rbl_change *change) {
    rbl_soil *soil = self;
    if (change->kind == RBL_CHANGE_PULLED)
        note_loaded(soil, change->part);
    else
        rbl_soil_note_shift(soil, rbl_part_at(soil->structure, change->part)->traits.object);
}

static rbl_settlement describe(const rbl_site *self) {
    const rbl_footing *footing = &self->footing;
    return (rbl_settlement){
        .depth = (float)rbl_ddot(footing->sinking, (rbl_dvec3){1, footing->middle.x, footing->middle.z}),
        .tilt = (float)(rbl_footing_tilt(footing) * 180 / RBL_PI),
        .direction = rbl_footing_lean(footing),
        .resting = !self->is_moving,
    };
}

static void report(const rbl_soil *soil, rbl_site *self) {
    const rbl_footing *footing = &self->footing;
    rbl_settlement now = describe(self);
    rbl_emit(soil->structure->context,
             (rbl_event){.type = RBL_EVENT_SETTLE,
                         .part = {footing->grounded},
                         .position = rbl_pose_apply(rbl_footing_shift(footing),
                                                    rbl_add(footing->pivot, footing->middle)),
                         .depth = now.depth,
                         .tilt = now.tilt,
                         .direction = now.direction,
                         .resting = now.resting});
    self->reported = footing->sinking;
    self->report_step = soil->structure->context->step;
}

/// Brings its parts, their stresses and the log up to date, each if it has moved enough or has stopped.
static void follow(const rbl_soil *soil, rbl_site *self) {
    rbl_structure *structure = soil->structure;
    const rbl_footing *footing = &self->footing;
    if (self->is_moving &&
        rbl_footing_travel(footing, rbl_dsub(footing->sinking, self->nudged)) < LEAST_NUDGE)
        return;
    self->nudged = footing->sinking;
    rbl_object_nudge(
        structure, footing->object,
        rbl_pose_mul(rbl_footing_shift(footing), rbl_object_at(structure, footing->object)->seat));

    rbl_dvec3 turned = rbl_dsub(footing->sinking, self->stressed);
    if (!self->is_moving || fabs(turned.y) + fabs(turned.z) > LEAST_RESTRESSED) {
        self->stressed = footing->sinking;
        rbl_stress_reset_object(soil->stress, footing->object);
    }

    const rbl_context *context = structure->context;
    bool is_due = !self->report_step ||
                  (float)(context->step - self->report_step) >= SECONDS_BETWEEN_REPORTS * context->rules.rate;
    if (!self->is_moving ||
        (is_due && rbl_footing_travel(footing, rbl_dsub(footing->sinking, self->reported)) >= LEAST_REPORTED))
        report(soil, self);
}

/// To a body the ground is firm. It would push the toe out, and so stand the object up again.
static void topple(rbl_structure *structure, const rbl_footing *footing) {
    rbl_pose pose = rbl_pose_mul(rbl_footing_shift(footing), rbl_object_at(structure, footing->object)->seat);
    pose.position.y += (float)rbl_footing_deepest(footing);
    rbl_object_nudge(structure, footing->object, pose);
    rbl_object_release(structure, footing->object, (rbl_motion){0});
}

static void sink(const rbl_soil *soil, rbl_site *self, const rbl_material_soil *under) {
    rbl_context *context = soil->structure->context;
    rbl_footing *footing = &self->footing;
    rbl_dvec3 shortfall = rbl_footing_shortfall(footing, under);
    rbl_meter_charge(&context->meter, (uint64_t)footing->sole.count * POINT_NS);
    double left = rbl_footing_travel(footing, shortfall);
    double way = rbl_footing_travel(footing, footing->sinking) + LEAST_WAY;
    if (!self->is_moving && left < STARTING_SHARE * way) return;

    self->is_moving = left >= STOPPING_SHARE * way;
    if (self->is_moving) {
        double seconds = rbl_step_seconds(context), lag = under->settling_time;
        double share = rbl_dmin(lag > 0 ? 1 - rbl_exp(-seconds / lag) : 1, TOP_SPEED * seconds / left);
        footing->sinking = rbl_dadd_scaled(footing->sinking, shortfall, share);
    }
    follow(soil, self);
    if (rbl_footing_topples(footing)) topple(soil->structure, footing);
}

static void advance(const rbl_soil *soil, rbl_site *self) {
    if (self->needs_survey) rbl_footing_survey(&self->footing, soil->structure);
    const rbl_material_soil *under = soil_under(soil, self->footing.object);
    if (self->footing.sole.count && under &&
        !rbl_object_is_driven(rbl_object_at(soil->structure, self->footing.object))) {
        if (self->needs_weighing) rbl_footing_weigh_bodies(&self->footing, soil->structure);
        sink(soil, self, under);
    } else {
        self->is_moving = false;
    }
    self->needs_survey = self->needs_weighing = false;
    self->is_awake = self->is_moving;
}

static void step(void *context) {
    rbl_soil *soil = context;
    rbl_indices *shifted = &soil->shifted;
    for (uint32_t i = 0; i < shifted->count; i++) take_shift(soil, shifted->items[i]);
    shifted->count = 0;
    if (!soil->sites.count) return;
    rbl_physics_visit_loaded(soil->structure->physics, note_loaded, soil);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < soil->awake.count; i++) {
        rbl_site *self = site_of(soil, soil->awake.items[i]);
        rbl_assert(self && self->is_awake);
        advance(soil, self);
        if (self->is_awake) soil->awake.items[kept++] = soil->awake.items[i];
    }
    soil->awake.count = kept;
}

void rbl_soil_forget(void *context, uint32_t object) {
    rbl_soil *soil = context;
    rbl_soil_note_shift(soil, object);
    rbl_site *self = site_of(soil, object);
    if (!self) return;
    rbl_free(&soil->structure->context->heap, self->footing.sole.items);
    *self = (rbl_site){.footing.object = object, .is_awake = self->is_awake};
}

rbl_settlement rbl_soil_settlement(const rbl_soil *soil, uint32_t object) {
    const rbl_site *self = site_of(soil, object);
    return self ? describe(self) : (rbl_settlement){.resting = true};
}

const rbl_module rbl_soil_module = {
    .name = "soil",
    .tier = RBL_TIER_OUTCOME,
    .step = step,
    .phase = RBL_PHASE_SUPPORT,
    .notice = notice,
    .heeds = RBL_HEEDS(SUPPORT) | RBL_HEEDS(ATTACHED) | RBL_HEEDS(MASS) | RBL_HEEDS(PULLED),
    .forget_object = rbl_soil_forget,
    .transfer = rbl_soil_transfer,
    .transfer_caches = rbl_soil_transfer_caches,
    .rebuild_caches = rbl_soil_rebuild_caches,
    .validate = rbl_soil_validate,
};
