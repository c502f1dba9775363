#include "bench/tools/bake_subject.h"

#include <string.h>

#include "reports/io/text.h"

enum { MOST_NAMES_SHOWN = 12 };

/// How much there is of one material.
typedef struct {
    const char *material;
    double amount, largest;
    rbl_kind kind;
} share;

typedef struct {
    pool *memory;
    bake_subject *subject;
    rbl_suggestion wanted;
    text_list names; ///< The first few that there are.
    LIST(share) shares;
} search;

static bool is_wanted(search *self, const char *name) {
    if (self->names.count <= MOST_NAMES_SHOWN && !text_list_has(&self->names, name))
        list_add(self->memory, &self->names, name);
    if (!self->wanted.typed || strcmp(name, self->wanted.typed) == 0) return true;
    rbl_suggestion_offer(&self->wanted, name);
    return false;
}

static void add_solid(search *self, rbl_solid solid, double amount, rbl_kind kind, bool grounded) {
    list_add(self->memory, &self->subject->solids, solid);
    self->subject->grounded |= grounded;
    size_t at = 0;
    while (at < self->shares.count && strcmp(self->shares.items[at].material, solid.material->name) != 0)
        at++;
    if (at == self->shares.count)
        list_add(self->memory, &self->shares, (share){.material = solid.material->name});
    share *its = &self->shares.items[at];
    bool vanishes = solid.material->vanish != RBL_VANISH_NONE || solid.material->glow >= 1;
    its->amount += amount * (vanishes ? DBL_EPSILON : 1);
    if (amount <= its->largest) return;
    its->largest = amount;
    its->kind = kind;
}

static void add_parts(search *self, const rbl_world *world) {
    for (rbl_part_id id = {1}; id.index <= rbl_world_part_count(world); id.index++) {
        rbl_part_info part = rbl_world_part(world, id);
        rbl_part_view view;
        if (is_wanted(self, rbl_world_object_name(world, part.object)) &&
            RBL_STATE_BIT(part.state) & RBL_STATES_PRESENT && rbl_world_part_view(world, id, &view))
            add_solid(self, view.solid, part.volume, part.kind, part.grounded);
    }
}

/// A grid's solids stand at its corner. They are weighed by how many triangles show them.
static bool add_grids(search *self, const rbl_world *world, rbl_error *error) {
    for (rbl_grid_id id = {1}; id.index <= rbl_world_grid_count(world); id.index++) {
        rbl_voxel_solids all;
        rbl_grid_info grid = rbl_world_grid(world, id);
        if (!is_wanted(self, grid.name)) continue;
        if (!rbl_world_voxel_solids(world, &all, error)) return false;
        for (const rbl_voxel_solid *each = all.items; each < all.items + all.count; each++)
            if (!each->loose && rbl_distance(each->solid.pose.position, grid.position) == 0)
                add_solid(self, each->solid, each->solid.skin->triangle_count, RBL_KIND_NONE, true);
    }
    return true;
}

bool bake_subject_find(pool *memory, const rbl_world *world, const char *name, bake_subject *subject,
                       rbl_error *error) {
    *subject = (bake_subject){0};
    search self = {memory, subject, .wanted.typed = name};
    add_parts(&self, world);
    if (!add_grids(&self, world, error)) return false;
    if (!name && self.names.count > 1) {
        if (self.names.count > MOST_NAMES_SHOWN) self.names.items[MOST_NAMES_SHOWN] = "...";
        return rbl_fail(error, RBL_BAD_INPUT, "say which object to bake, with --object: %.800s",
                        text_join(memory, &self.names, ", "));
    }
    if (!self.shares.count)
        return name && !text_list_has(&self.names, name)
                   ? rbl_fail_unknown(error, "object", &self.wanted)
                   : rbl_fail(error, RBL_BAD_INPUT, "there is nothing to bake at that time");
    const share *most = self.shares.items;
    list_each (each, &self.shares)
        if (each->amount > most->amount) most = each;
    subject->name = name ? name : self.names.items[0];
    subject->material = most->material;
    subject->kind = most->kind;
    return true;
}
