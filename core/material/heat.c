#include "core/material/heat.h"

#include <string.h>

#include "core/base/check.h"

#define NEVER INFINITY

// clang-format off
#define MELTS(point, kj_kg) point, (kj_kg) * 1e3f
#define BURNS(point, rise, flame, mj_kg, g_m2_s, mm_s) \
    point, rise, flame, (mj_kg) * 1e6f, (g_m2_s) * 1e-3f, (mm_s) * 1e-3f

// These two still carry figures, so that a material based on them has only to give the temperature.
#define NO_MELT MELTS(NEVER, 300)
#define NO_FIRE BURNS(NEVER, 150, 900, 17.5f, 6, 2)

// The sources are in docs/reference/scenes/heat.md. The first row serves any material that has none.
// A row ends with its cracking point.
static const struct {
    const char *name;
    rbl_material_heat heat;
} rows[] = {
    //               J/     W/     emis-   softens
    //               kg K   m K    sivity  from   over          C     kJ/kg         C    rise flame MJ/kg g/m2s mm/s
    {"concrete",    {900,   1.6f,  0.7f,   200,   800,  NO_MELT,           NO_FIRE, NEVER}},
    {"reinforced_concrete",
                    {900,   1.8f,  0.7f,   300,   700,  NO_MELT,           NO_FIRE, NEVER}},
    {"stone",       {790,   2.8f,  0.9f,   300,   700,  MELTS(1250, 300),  NO_FIRE, NEVER}},
    {"brick",       {840,   0.7f,  0.9f,   600,   600,  NO_MELT,           NO_FIRE, NEVER}},
    {"plaster",     {1090,  0.35f, 0.9f,   100,   600,  NO_MELT,           NO_FIRE, NEVER}},
    {"tile",        {840,   1,     0.9f,   800,   500,  NO_MELT,           NO_FIRE, NEVER}},
    {"wood",        {2000,  0.14f, 0.9f,   NEVER, 200,  NO_MELT,           BURNS(300, 150, 900,  17.5f, 6,  2), NEVER}},
    {"glass",       {840,   1,     0.9f,   500,   215,  MELTS(1000, 140),  NO_FIRE, 150}},
    {"ceramic",     {1070,  1.5f,  0.9f,   1000,  500,  NO_MELT,           NO_FIRE, NEVER}},
    {"ice",         {2050,  2.2f,  0.97f,  NEVER, 10,   MELTS(0,    334),  NO_FIRE, NEVER}},
    {"crystal",     {740,   8,     0.9f,   1000,  700,  MELTS(1700, 150),  NO_FIRE, NEVER}},
    {"steel",       {490,   50,    0.7f,   400,   450,  MELTS(1450, 247),  NO_FIRE, NEVER}},
    {"aluminium",   {900,   167,   0.3f,   150,   250,  MELTS(650,  396),  NO_FIRE, NEVER}},
    {"plastic",     {1500,  0.2f,  0.9f,   70,    60,   MELTS(200,  200),  BURNS(390, 80,  1000, 30,    14, 3), NEVER}},
    {"rubber",      {1900,  0.15f, 0.9f,   100,   200,  NO_MELT,           BURNS(330, 100, 1000, 32,    10, 2), NEVER}},
    {"wax",         {2500,  0.25f, 0.9f,   35,    25,   MELTS(60,   147),  NO_FIRE, NEVER}},
    {"fabric",      {1300,  0.06f, 0.9f,   NEVER, 200,  NO_MELT,           BURNS(250, 150, 850,  16,    12, 10), NEVER}},
    {"foliage",     {2000,  0.05f, 0.9f,   NEVER, 200,  NO_MELT,           BURNS(300, 150, 850,  15,    30, 30), NEVER}},
    {"ember",       {1000,  0.08f, 0.95f,  NEVER, 200,  NO_MELT,           NO_FIRE, NEVER}},
    {"soil",        {1000,  1,     0.9f,   NEVER, 200,  NO_MELT,           NO_FIRE, NEVER}},
};
// clang-format on

rbl_material_heat rbl_builtin_heat(const char *name) {
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (strcmp(rows[i].name, name) == 0) return rows[i].heat;
    return rows[0].heat;
}

static bool check_point(const char *field, float degrees, float lowest, rbl_error *error) {
    return degrees == NEVER || rbl_check_range(field, degrees, lowest, RBL_HOTTEST, " C", error);
}

bool rbl_material_heat_check(const rbl_material_heat *heat, rbl_error *error) {
    return rbl_check_range("specific_heat", heat->specific_heat, 10, 1e5f, " J/(kg K)", error) &&
           rbl_check_range("conductivity", heat->conductivity, 0.001f, 1e4f, " W/(m K)", error) &&
           rbl_check_range("emissivity", heat->emissivity, 0, 1, "", error) &&
           check_point("softening_point", heat->softening_point, RBL_COLDEST, error) &&
           rbl_check_positive("softening_range", heat->softening_range, " C", error) &&
           check_point("melting_point", heat->melting_point, -250, error) &&
           rbl_check_positive("latent_heat", heat->latent_heat, " J/kg", error) &&
           check_point("ignition_point", heat->ignition_point, 100, error) &&
           rbl_check_range("autoignition_rise", heat->autoignition_rise, 0, RBL_HOTTEST, " C", error) &&
           rbl_check_range("flame_temperature", heat->flame_temperature, 100, RBL_HOTTEST, " C", error) &&
           rbl_check_positive("heat_of_combustion", heat->heat_of_combustion, " J/kg", error) &&
           rbl_check_positive("burn_rate", heat->burn_rate, " kg/(m2 s)", error) &&
           rbl_check_range("flame_spread", heat->flame_spread, 0, 100, " m/s", error) &&
           check_point("cracking_point", heat->cracking_point, RBL_COLDEST, error);
}
