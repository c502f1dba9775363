#include "core/material/library.h"

#define MPA 1e6f
#define GPA 1e9f

// From the Engineering ToolBox's table of rolling resistance: 0.001 to 0.002 for a steel wheel on a rail,
// 0.01 to 0.015 for a car's tyre on concrete, and 0.04 to 0.08 for one on firm sand or soil. Cloth and leaves
// are taken to be as soil is.
#define ROLLING(family)                                                                                   \
    ((family) == RBL_FAMILY_RUBBER                                                                ? 0.01f \
     : (family) == RBL_FAMILY_SOIL || (family) == RBL_FAMILY_SOFT || (family) == RBL_FAMILY_PLANT ? 0.06f \
                                                                                                  : 0.002f)

// clang-format off
#define ROW(label, kg_m3, hit_points, tough, grip, bounce, pull, crush, slide, stiffness, light, rgb, pieces, \
            burst, column, look, sort) \
    {.name = (label), kg_m3, hit_points, tough, grip, bounce, (pull) * MPA, (crush) * MPA, (slide) * MPA, \
     (stiffness) * GPA, light, rgb, RBL_FRACTURE_##pieces, RBL_VANISH_##burst, RBL_GRADE_##column, \
     RBL_SURFACE_##look, RBL_FAMILY_##sort, .rolling_resistance = ROLLING(RBL_FAMILY_##sort)}

// Densities, strengths and stiffnesses are typical handbook figures. Hit points and toughness are a game's.
const rbl_material rbl_builtin_materials[] = {
    //                      hit   tough-  fric-  resti-  strength, MPa           Young,
    //  name         kg/m3  points ness   tion   tution  pull   crush   shear    GPa    glow colour    fracture   vanish  grade  surface   family
    ROW("stone",     2600,  8,     5,     0.7f,  0.1f,   15,    150,    20,      60,    0,   0xadaea9, CHUNKS,    NONE,   STONE, BLOCKS,   MASONRY),
    ROW("brick",     1800,  8,     2.5f,  0.7f,  0.1f,   0.2f,  10,     0.4f,    5,     0,   0xc26e4e, CHUNKS,    NONE,   BRICK, BRICKS,   MASONRY),
    ROW("concrete",  2400,  8,     3.5f,  0.7f,  0.1f,   2.9f,  30,     3,       33,    0,   0xb9b7b0, CHUNKS,    NONE,   STONE, SPECKLED, MASONRY),
    ROW("plaster",   1100,  3,     2,     0.6f,  0.05f,  1,     5,      1,       3,     0,   0xeee3cb, CHUNKS,    NONE,   OTHER, SPECKLED, MASONRY),
    ROW("tile",      1900,  3,     2.5f,  0.6f,  0.1f,   4,     30,     5,       15,    0,   0x5f7391, SHARDS,    NONE,   OTHER, TILES,    CERAMIC),
    ROW("wood",      550,   5,     12,    0.5f,  0.2f,   83,    42,     8,       10,    0,   0xb3824c, SPLINTERS, NONE,   OTHER, GRAIN,    WOOD),
    ROW("glass",     2500,  1,     0.25f, 0.4f,  0.1f,   41,    1000,   35,      72,    0,   0x93d0ee, SHARDS,    NONE,   OTHER, GLASSY,   GLASS),
    ROW("ceramic",   2400,  2,     0.5f,  0.5f,  0.1f,   30,    400,    40,      70,    0,   0xf1ece2, SHARDS,    NONE,   OTHER, GLOSSY,   CERAMIC),
    ROW("ice",       920,   2,     1.5f,  0.05f, 0.05f,  1.5f,  10,     1,       9,     0,   0xcdeaf5, CHUNKS,    NONE,   OTHER, GLASSY,   GLASS),
    ROW("crystal",   2650,  2,     1,     0.4f,  0.1f,   48,    1100,   50,      80,    0.4f, 0xae7df5, SHARDS,   NONE,   OTHER, GLASSY,   GLASS),
    ROW("steel",     7860,  20,    100,   0.5f,  0.2f,   400,   250,    145,     200,   0,   0x7d8794, WHOLE,     NONE,   IRON,  BRUSHED,  METAL),
    ROW("aluminium", 2700,  12,    100,   0.5f,  0.2f,   310,   276,    207,     70,    0,   0xc7ccd2, WHOLE,     NONE,   OTHER, BRUSHED,  METAL),
    ROW("plastic",   1100,  3,     50,    0.35f, 0.3f,   40,    60,     30,      2.3f,  0,   0xe5b93c, SHARDS,    NONE,   OTHER, PLAIN,    PLASTIC),
    ROW("rubber",    1100,  10,    1000,  1,     0.7f,   20,    30,     10,      0.005f, 0,  0x38383c, WHOLE,     NONE,   OTHER, PLAIN,    RUBBER),
    ROW("wax",       900,   2,     5,     0.3f,  0,      1,     1.5f,   0.7f,    0.2f,  0,   0xf3e5b5, CHUNKS,    NONE,   OTHER, PLAIN,    WAX),
    ROW("fabric",    300,   2,     500,   0.8f,  0,      20,    0.1f,   2,       0.01f, 0,   0x5173a8, WHOLE,     NONE,   OTHER, WOVEN,    SOFT),
    ROW("foliage",   20,    1,     10,    0.8f,  0,      0.5f,  0.05f,  0.1f,    0.01f, 0,   0x5c9e3f, CHUNKS,    LEAVES, OTHER, LEAFY,    PLANT),
    ROW("ember",     400,   1,     2,     0.6f,  0,      0.1f,  1,      0.1f,    0.5f,  1.6f, 0xff6a14, CHUNKS,   SPARKS, OTHER, LEAFY,    WOOD),
    ROW("soil",      1600,  3,     2,     0.7f,  0,      0.01f, 0.2f,   0.03f,   0.05f, 0,   0x94764f, CHUNKS,    NONE,   OTHER, SPECKLED, SOIL),
    ROW("reinforced_concrete",
                     2500,  8,     3.5f,  0.7f,  0.1f,   8,     40,     5,       33,    0,   0xc9c5bb, CHUNKS,    NONE,   STONE, SPECKLED, MASONRY),
    {0},
};
// clang-format on
