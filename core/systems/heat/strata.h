/// The temperatures from a surface inward, as layers that each are three times as thick as the last. A thin
/// outer layer is why the face of a beam lights while its middle is cold.
#pragma once

enum { RBL_LAYER_COUNT = 7 };

/// W/(m2 K4).
#define RBL_STEFAN_BOLTZMANN 5.670374e-8

/// Degrees Celsius.
typedef struct {
    float surface;
    float inside[RBL_LAYER_COUNT];
} rbl_strata;

/// What layers are layers of.
typedef struct {
    double depth;    ///< Metres: volume over surface.
    double capacity; ///< J/(m3 K)
    double conductivity, emissivity;
    double graded; ///< See rbl_strata_grading.
    double lining; ///< (m2 K)/W of a coat over its surface, which holds no heat. 0 for none.
} rbl_slab;

/// What a surface faces. Temperatures are in degrees Celsius.
typedef struct {
    double radiant; ///< Of the black enclosure that would shine on it as much.
    double gas;
    double convection; ///< W/(m2 K)
} rbl_climate;

static inline double rbl_kelvin(double celsius) { return celsius + 273.15; }

static inline double rbl_fourth_power(double celsius) {
    double square = rbl_kelvin(celsius) * rbl_kelvin(celsius);
    return square * square;
}

/// The share of a slab's depth that layers of the right thickness span. The last also takes the rest. It
/// fixes each layer's share of the mass, so it must stay the same for as long as the layers are in use.
float rbl_strata_grading(const rbl_slab *slab);

rbl_strata rbl_strata_even(float temperature);
float rbl_strata_share(float graded, int layer);
float rbl_strata_mean(const rbl_strata *strata, float graded);

/// Moves every temperature a share of the way toward one, and so their mean too.
void rbl_strata_blend(rbl_strata *strata, float toward, double share);

/// A step of any length. It is implicit, so each new temperature is a weighted mean of the old ones and the
/// climate's. The surface stops at `ceiling`, and the result is the J/m2 that would have taken it further.
double rbl_strata_advance(rbl_strata *strata, const rbl_slab *slab, rbl_climate climate, double seconds,
                          double ceiling);
