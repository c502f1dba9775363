/// Solving the rows of a system all at once.
///
/// With J for the rows and W for the inverse masses, impulses x change the rows' speeds by J W J' x. That
/// matrix is factored as L D L'. Each row of it is stored from its first entry that is not zero, so the cost
/// of a chain is in proportion to its length.
#pragma once

#include "core/dynamics/constraints/system.h"

/// Each row is this much softer than rigid, so that one which repeats another still has a pivot.
static const float LEAST_SOFTNESS = 1e-9f;

/// A constraint that is solved apart from its neighbours must give, as a contact does, or they would ring.
static const float SHARED_SOFTNESS = 0.1f;

/// What a unit impulse of a row does to each of its members.
typedef struct {
    doubles linear[2][3], angular[2][3];
} response;

INLINE void find_response(const system_batch *s, const row *r, response *out) {
    for (int end = 0; end < 2; end++) {
        const member *m = &s->members[r->members[end]];
        doubles ease = WIDEN(r->is_angular ? splat(0) : m->inverse_mass);
        out->linear[end][0] = ease * WIDEN(r->direction.x);
        out->linear[end][1] = ease * WIDEN(r->direction.y);
        out->linear[end][2] = ease * WIDEN(r->direction.z);
        out->angular[end][0] = WIDEN(m->share.x) * WIDEN(r->turn[end].x);
        out->angular[end][1] = WIDEN(m->share.y) * WIDEN(r->turn[end].y);
        out->angular[end][2] = WIDEN(m->share.z) * WIDEN(r->turn[end].z);
    }
}

#define WIDE_DOT(three, v) ((three)[0] * WIDEN((v).x) + (three)[1] * WIDEN((v).y) + (three)[2] * WIDEN((v).z))

/// The entry for two rows: the speed that the first's response gives to the second.
INLINE void find_entry(const row *r, const response *own, const row *other, doubles *entry) {
    doubles sum = {0};
    for (int end = 0; end < 2; end++) {
        for (int far = 0; far < 2; far++) {
            if (r->members[end] != other->members[far]) continue;
            sum += WIDE_DOT(own->angular[end], other->turn[far]);
            if (r->is_angular || other->is_angular) continue;
            doubles straight = WIDE_DOT(own->linear[end], other->direction);
            sum += end == far ? straight : -straight;
        }
    }
    *entry = sum;
}

/// The entries of a row, by column.
INLINE doubles *entries_of(const system_batch *s, uint32_t index) {
    return s->matrix + (s->rows[index].diagonal - index);
}

/// Leaves L below the diagonal, and the inverse of D on it. That is 0 for a row which is not free, and this
/// takes the row out of the system.
static void factor(const system_batch *s) {
    for (uint32_t i = 0; i < s->row_count; i++) {
        row *r = &s->rows[i];
        doubles *own = entries_of(s, i), pivot;
        response unit;
        find_response(s, r, &unit);
        for (uint32_t j = r->first_column; j < i; j++) {
            const doubles *above = entries_of(s, j);
            doubles entry;
            find_entry(r, &unit, &s->rows[j], &entry);
            uint32_t first =
                s->rows[j].first_column > r->first_column ? s->rows[j].first_column : r->first_column;
            for (uint32_t k = first; k < j; k++) entry -= own[k] * above[k];
            own[j] = entry;
        }
        find_entry(r, &unit, r, &pivot);
        pivot += pivot * (double)LEAST_SOFTNESS + WIDEN(r->compliance);
        for (uint32_t j = r->first_column; j < i; j++) {
            doubles scaled = own[j] * s->matrix[s->rows[j].diagonal];
            pivot -= own[j] * scaled;
            own[j] = scaled;
        }
        own[i] = WIDEN(only(r->is_free, splat(1))) / pivot;
    }
}

/// Replaces the speeds in `unknowns` with the impulses that would give them to the free rows.
static void substitute(const system_batch *s) {
    doubles *x = s->unknowns;
    for (uint32_t i = 0; i < s->row_count; i++) {
        const doubles *own = entries_of(s, i);
        doubles sum = x[i];
        for (uint32_t j = s->rows[i].first_column; j < i; j++) sum -= own[j] * x[j];
        x[i] = sum;
    }
    for (uint32_t i = 0; i < s->row_count; i++) x[i] *= s->matrix[s->rows[i].diagonal];
    for (uint32_t i = s->row_count; i-- > 0;) {
        const doubles *own = entries_of(s, i), known = x[i];
        for (uint32_t j = s->rows[i].first_column; j < i; j++) x[j] -= own[j] * known;
    }
}
