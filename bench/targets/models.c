// usage: models [FILE...], by default the furnished room's
// Times the loading of each model, and measures how far its parts are from its triangles, by brute force.
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "core/geometry/measure.h"
#include "core/matter/models/surface.h"
#include "lua/import/model_file.h"

enum { SAMPLES = 1000 };

/// As a share of the model's longest side.
static const float TARGET = 0.015f;

static double cpu_ms(void) {
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        struct rusage use;
        getrusage(i ? RUSAGE_CHILDREN : RUSAGE_SELF, &use);
        sum += (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) * 1e3 +
               (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec) / 1e3;
    }
    return sum;
}

static rbl_facets facets_of(rbl_heap *heap, model_file file) {
    rbl_facets facets = {0};
    for (const file_mesh *mesh = file.meshes; mesh < file.meshes + file.mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            rbl_mesh_facet facet = {0};
            for (int k = 0; k < 3; k++)
                facet.corners[k] = mesh->vertices[mesh->triangles[i].corners[k]].position;
            facet.normal = rbl_normalize(rbl_facet_span(&facet));
            if (rbl_facet_area(&facet) > 0) rbl_push(heap, &facets, facet);
        }
    }
    return facets;
}

static float distance_to_parts(const rbl_world *world, rbl_vec3 point) {
    float least = FLT_MAX;
    for (rbl_part_id id = {1}; id.index <= rbl_world_part_count(world) && least > 0; id.index++) {
        rbl_part_info part = rbl_world_part(world, id);
        rbl_vec3 own = rbl_pose_unapply(part.pose, point);
        least = rbl_min(least, rbl_distance(own, rbl_polytope_nearest(part.shape, own)));
    }
    return least;
}

/// The worst of both ways: from points of the triangles to the parts, and from where rays meet the parts to
/// the triangles.
static float measure(const rbl_world *world, const rbl_facets *facets) {
    rbl_bounds bounds = rbl_world_built_bounds(world);
    rbl_random random = rbl_random_stream(1, "models");
    float worst = 0, size = rbl_longest_side(bounds);
    for (int i = 0; i < SAMPLES && facets->count; i++) {
        const rbl_mesh_facet *facet = &facets->items[rbl_random_bits(&random) % facets->count];
        rbl_vec3 point = rbl_lerp(facet->corners[i % 3], rbl_facet_center(facet), (float)(i % 2));
        worst = rbl_max(worst, distance_to_parts(world, point));

        rbl_ray ray = {.direction = rbl_random_direction(&random)};
        ray.from = rbl_add_scaled(point, ray.direction, -2 * size);
        rbl_ray_hit hit;
        if (!rbl_world_raycast(world, &ray, &hit, NULL) || !hit.part.index) continue;
        float least = FLT_MAX;
        for (uint32_t k = 0; k < facets->count; k++)
            least = rbl_min(least, rbl_facet_distance(&facets->items[k], hit.position));
        worst = rbl_max(worst, least);
    }
    return worst / size;
}

int main(int count, char **arguments) {
    static const char *const usual[] = {"scenes/models/table.obj", "scenes/models/chair.obj",
                                        "scenes/models/vase.obj", NULL};
    int status = 0;
    printf("%-24s %9s %6s %6s %8s\n", "file", "triangles", "parts", "error", "CPU ms");
    for (const char *const *path = count > 1 ? (const char *const *)arguments + 1 : usual; *path; path++) {
        script_def def = {*path, .model_scale = 1, .world = rbl_world_def_default()};
        rbl_error error;
        double start_ms = cpu_ms();
        script *scene = script_load(&def, &error);
        double took_ms = cpu_ms() - start_ms;
        if (!scene) return fprintf(stderr, "%s\n", error.message), 2;
        rbl_heap heap = {0};
        rbl_facets facets = facets_of(&heap, model_file_read(scene->lua, def.path, false));
        float off = measure(scene->world, &facets);
        printf("%-24s %9u %6u %5.1f%% %8.0f%s\n", basename(def.path), facets.count,
               rbl_world_part_count(scene->world), off * 100, took_ms,
               off > TARGET ? "  over the target" : "");
        status |= off > TARGET;
        rbl_heap_release(&heap);
        script_free(scene);
    }
    return status;
}
