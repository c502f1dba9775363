/// The exact hull of a sprite has too many corners to collide by, so its box is cut by only the largest
/// faces.

#include "core/geometry/quickhull.h"
#include "core/geometry/shapes.h"
#include "core/matter/sprites/sprite.h"

enum { MOST_CUTS = 54 };

/// The faces are those between the farthest corners toward the points of a grid of this many a side.
enum { WAYS_A_SIDE = 5, WAYS = WAYS_A_SIDE * WAYS_A_SIDE * WAYS_A_SIDE };

/// The cosine of 8 degrees. A face that is turned less far from an earlier one adds nothing.
static const float ALIKE = 0.99f;

typedef RBL_ARRAY(rbl_vec3) point_list;

/// How far the prisms around a corner of the texels reach along z times `side`. -FLT_MAX if there are none.
static float reach_at(const rbl_sprite *sprite, int32_t column, int32_t row, float side) {
    float reach = -FLT_MAX;
    for (int i = 0; i < 4; i++) {
        uint32_t index = rbl_sprite_prism_at(sprite, column - i % 2, row - i / 2);
        if (index == RBL_NONE) continue;
        reach =
            rbl_max(reach, side > 0 ? sprite->prisms.items[index].front : -sprite->prisms.items[index].back);
    }
    return reach;
}

/// Lists the corners that stand proud of their neighbours both ways. No other can be one of the hull's.
static void list_peaks(rbl_heap *heap, const rbl_sprite *sprite, float side, point_list *peaks) {
    for (int32_t row = 0; row <= sprite->rows; row++) {
        for (int32_t column = 0; column <= sprite->columns; column++) {
            double reach = reach_at(sprite, column, row, side);
            if (reach == -FLT_MAX ||
                2 * reach - reach_at(sprite, column - 1, row, side) <=
                    reach_at(sprite, column + 1, row, side) ||
                2 * reach - reach_at(sprite, column, row - 1, side) <=
                    reach_at(sprite, column, row + 1, side))
                continue;
            rbl_push(heap, peaks, rbl_sprite_point(sprite, (float)column, (float)row, side * (float)reach));
        }
    }
}

typedef struct {
    rbl_clipper *clipper;
    point_list peaks;
    rbl_vec3 normals[MOST_CUTS];
    uint32_t cuts;
} wrapping;

static rbl_vec3 farthest_peak(const wrapping *wrap, rbl_vec3 way) {
    rbl_vec3 farthest = {0, 0, 0};
    float reach = -FLT_MAX;
    for (uint32_t i = 0; i < wrap->peaks.count; i++) {
        float along = rbl_dot(way, wrap->peaks.items[i]);
        if (along > reach) reach = along, farthest = wrap->peaks.items[i];
    }
    return farthest;
}

static void cut_flush(wrapping *wrap, rbl_vec3 normal) {
    for (uint32_t i = 0; i < wrap->cuts; i++)
        if (rbl_dot(wrap->normals[i], normal) > ALIKE) return;
    rbl_plane plane = {normal, rbl_dot(normal, farthest_peak(wrap, normal))};
    rbl_clipper_cut(wrap->clipper, plane, RBL_FACE_FLAT);
    wrap->normals[wrap->cuts++] = normal;
}

static void cut_by_largest_faces(rbl_heap *heap, wrapping *wrap, rbl_vec3 size) {
    // The grid is squeezed as the sprite is stretched, so that a tall one is sampled as evenly as a round
    // one.
    rbl_vec3 corners[WAYS], per_metre = {1 / size.x, 1 / size.y, 1 / size.z};
    for (int i = 0; i < WAYS; i++) {
        const int at[] = {i % WAYS_A_SIDE, i / WAYS_A_SIDE % WAYS_A_SIDE, i / WAYS_A_SIDE / WAYS_A_SIDE};
        rbl_vec3 way = rbl_add_scaled(rbl_vec((float)at[0], (float)at[1], (float)at[2]), rbl_vec(1, 1, 1),
                                      (1 - WAYS_A_SIDE) / 2.0f);
        corners[i] = farthest_peak(wrap, rbl_mul(way, per_metre));
    }
    uint32_t count = 0;
    rbl_hull_triangle *triangles = rbl_quickhull(heap, corners, WAYS, &count);
    if (!triangles) return;
    uint64_t *keys = rbl_alloc(heap, count * sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        float area = (float)rbl_dlength(triangles[i].normal);
        keys[i] = rbl_key(area, i);
    }
    rbl_sort_keys(keys, count);
    while (count-- > 0 && wrap->cuts < MOST_CUTS) {
        rbl_dvec3 normal = triangles[(uint32_t)keys[count]].normal;
        if (rbl_dlength(normal) > 0) cut_flush(wrap, rbl_narrow(rbl_dscale(normal, 1 / rbl_dlength(normal))));
    }
    rbl_free(heap, keys);
    rbl_free(heap, triangles);
}

rbl_polytope *rbl_sprite_hull(rbl_heap *heap, rbl_clipper *clipper, const rbl_sprite *sprite,
                              rbl_quat facing) {
    wrapping wrap = {.clipper = clipper};
    list_peaks(heap, sprite, 1, &wrap.peaks);
    list_peaks(heap, sprite, -1, &wrap.peaks);

    rbl_polytope *box = rbl_box_of_bounds(heap, sprite->bounds);
    rbl_clipper_load(clipper, box);
    for (uint32_t i = 0; i < box->face_count; i++)
        cut_flush(&wrap, rbl_unrotate(facing, box->faces[i].plane.normal));
    cut_by_largest_faces(heap, &wrap, rbl_bounds_size(sprite->bounds));
    rbl_free(heap, wrap.peaks.items);

    const rbl_polytope *hull = rbl_clipper_result(clipper);
    if (!hull) return box;
    rbl_free(heap, box);
    return rbl_polytope_copy(heap, hull);
}

rbl_polytope *rbl_box_of_bounds(rbl_heap *heap, rbl_bounds bounds) {
    rbl_polytope *box = rbl_shape_box(heap, rbl_bounds_size(bounds));
    rbl_polytope_transform(box, rbl_mat3_from_quat(RBL_QUAT_IDENTITY), rbl_bounds_center(bounds));
    return box;
}
