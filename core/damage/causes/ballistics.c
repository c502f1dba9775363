#include "core/damage/causes/ballistics.h"

#include "core/base/assert.h"
#include "rubble/maths.h"

/// Of its radius. Sheet that is stretched further would tear.
static const float DEEPEST_DENT = 0.4f;

/// Poncelet's law: the pressure on the bullet's face is resistance + density speed^2 / 2. So its energy falls
/// by `drag` (energy + `floor`) a metre.
rbl_penetration rbl_penetrate(const rbl_material *material, rbl_projectile projectile, float energy,
                              float thickness) {
    rbl_assert(energy >= 0 && thickness >= 0 && projectile.mass > 0);
    double area = RBL_PI / 4 * projectile.caliber * projectile.caliber;
    double drag = area * material->density / projectile.mass;
    double floor = area * material->blows.bullet_resistance * material->compressive / drag;
    double reach = rbl_log(1 + energy / floor) / drag;
    if (reach <= thickness) return (rbl_penetration){(float)reach, 0};
    return (rbl_penetration){thickness,
                             rbl_min((float)(floor * (rbl_exp(drag * (reach - thickness)) - 1)), energy)};
}

/// It loses its speed toward the surface, and friction takes its share of that from the speed along it.
float rbl_ricochet_share(const rbl_material *material, float sine) {
    float kept = rbl_max(sqrtf(1 - sine * sine) - material->friction * sine, 0);
    return kept * kept;
}

/// The work goes into stretching a sheet at its yield stress, and this profile adds 2 pi depth^2 / 3 of area.
float rbl_dent_depth(const rbl_material *material, float work, float radius, float thickness) {
    float area = material->blows.ductility * work / (material->compressive * thickness);
    return rbl_min(sqrtf(3 * area / RBL_TAU_F), DEEPEST_DENT * radius);
}
