#include "core/systems/heat/strata.h"

#include <math.h>

#include "core/base/assert.h"
#include "core/geometry/precise.h"

enum { LAST = RBL_LAYER_COUNT - 1, SURFACE_ITERATIONS = 2 };

/// In units of the first.
static const double THICKNESS[RBL_LAYER_COUNT] = {1, 3, 9, 27, 81, 243, 729}, ALL_THICKNESS = 1093;

/// Seconds that heat takes to cross the first layer.
static const double FIRST_CROSSING = 0.1;

float rbl_strata_grading(const rbl_slab *slab) {
    double first = sqrt(slab->conductivity / slab->capacity * FIRST_CROSSING);
    return (float)rbl_dmin(1, ALL_THICKNESS * first / slab->depth);
}

static double share_of(double graded, int layer) {
    return THICKNESS[layer] / ALL_THICKNESS * graded + (layer == LAST ? 1 - graded : 0);
}

float rbl_strata_share(float graded, int layer) { return (float)share_of(graded, layer); }

rbl_strata rbl_strata_even(float temperature) {
    rbl_strata strata = {.surface = temperature};
    for (int i = 0; i <= LAST; i++) strata.inside[i] = temperature;
    return strata;
}

float rbl_strata_mean(const rbl_strata *strata, float graded) {
    double mean = 0;
    for (int i = 0; i <= LAST; i++) mean += share_of(graded, i) * strata->inside[i];
    return (float)mean;
}

static float blend(double from, double toward, double share) {
    return (float)(from + (toward - from) * share);
}

void rbl_strata_blend(rbl_strata *strata, float toward, double share) {
    rbl_assert(share >= 0 && share <= 1);
    strata->surface = blend(strata->surface, toward, share);
    for (int i = 0; i <= LAST; i++) strata->inside[i] = blend(strata->inside[i], toward, share);
}

/// Anything that takes `conductance` W/m2 for each degree by which its neighbour is above `temperature`.
typedef struct {
    double conductance, temperature;
} sink;

static sink in_parallel(sink a, sink b) {
    double both = a.conductance + b.conductance;
    return (sink){both, (a.conductance * a.temperature + b.conductance * b.temperature) / both};
}

/// Radiation and convection together, as they act on a bare face at this temperature.
static sink on_face(const rbl_slab *slab, rbl_climate climate, double face) {
    double a = rbl_kelvin(climate.radiant), b = rbl_kelvin(face);
    double radiation = slab->emissivity * RBL_STEFAN_BOLTZMANN * (a * a + b * b) * (a + b);
    return in_parallel((sink){radiation, climate.radiant}, (sink){climate.convection, climate.gas});
}

/// What a surface exchanges heat with: the air and the radiation, through the lining if there is one.
static sink outside(const rbl_slab *slab, rbl_climate climate, double surface) {
    sink air = on_face(slab, climate, surface);
    if (slab->lining == 0) return air;
    air = on_face(slab, climate, in_parallel(air, (sink){1 / slab->lining, surface}).temperature);
    return (sink){air.conductance / (1 + air.conductance * slab->lining), air.temperature};
}

double rbl_strata_advance(rbl_strata *strata, const rbl_slab *slab, rbl_climate climate, double seconds,
                          double ceiling) {
    rbl_assert(seconds > 0 && slab->depth > 0 && slab->graded > 0 && slab->graded <= 1);
    // From the middle outward, each layer with all that is behind it is one sink to the layer in front.
    double settled[RBL_LAYER_COUNT], pull[RBL_LAYER_COUNT];
    double storage = slab->capacity * slab->depth / seconds;
    double resistance = slab->depth / (2 * slab->conductivity);
    sink behind = {0, 0};
    for (int i = LAST; i >= 0; i--) {
        double share = share_of(slab->graded, i), in_front = i ? share_of(slab->graded, i - 1) : 0;
        sink layer = in_parallel(behind, (sink){storage * share, strata->inside[i]});
        settled[i] = layer.temperature;
        pull[i] = 1 / (1 + layer.conductance * resistance * (share + in_front));
        behind = (sink){layer.conductance * pull[i], layer.temperature};
    }

    double surface = strata->surface, spare = 0;
    for (int i = 0; i < SURFACE_ITERATIONS; i++)
        surface = in_parallel(behind, outside(slab, climate, surface)).temperature;
    if (surface > ceiling) {
        surface = ceiling;
        sink air = outside(slab, climate, surface);
        spare = air.conductance * (air.temperature - surface) -
                behind.conductance * (surface - behind.temperature);
    }

    strata->surface = (float)surface;
    for (int i = 0; i <= LAST; i++)
        strata->inside[i] = blend(settled[i], i ? strata->inside[i - 1] : surface, pull[i]);
    return spare > 0 ? spare * seconds : 0;
}
