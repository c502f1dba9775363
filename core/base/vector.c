#include "rubble/vector.h"

#include "rubble/maths.h"

static rbl_quat turn(rbl_vec3 axis, double radians) {
    rbl_vec3 v = rbl_scale(axis, (float)rbl_sin(radians / 2));
    return (rbl_quat){v.x, v.y, v.z, (float)rbl_cos(radians / 2)};
}

rbl_quat rbl_quat_from_axis(rbl_vec3 axis, float radians) { return turn(axis, radians); }

rbl_quat rbl_quat_from_degrees(rbl_vec3 degrees) {
    rbl_quat x = turn(rbl_vec(1, 0, 0), degrees.x * (RBL_PI / 180));
    rbl_quat y = turn(rbl_vec(0, 1, 0), degrees.y * (RBL_PI / 180));
    rbl_quat z = turn(rbl_vec(0, 0, 1), degrees.z * (RBL_PI / 180));
    return rbl_quat_mul(z, rbl_quat_mul(y, x));
}

// With s and c the sine and cosine of half of y, (w - y, x + z) has the length c - s and half the angle x +
// z, and (w + y, x - z) has the length c + s and half the angle x - z. Where y is a right angle one of the
// two vanishes, and then z is taken to be 0.
rbl_vec3 rbl_quat_to_degrees(rbl_quat q) {
    const double vanishing = 1e-6;
    double w = q.w, x = q.x, y = q.y, z = q.z;
    double minus = sqrt((w - y) * (w - y) + (x + z) * (x + z)),
           plus = sqrt((w + y) * (w + y) + (x - z) * (x - z));
    double sum = rbl_atan2(x + z, w - y), difference = rbl_atan2(x - z, w + y);
    if (minus < vanishing) sum = difference;
    if (plus < vanishing) difference = sum;
    double angles[3] = {sum + difference, 2 * rbl_atan2(plus, minus) - RBL_PI / 2, sum - difference};
    for (int i = 0; i < 3; i++) {
        angles[i] *= 180 / RBL_PI;
        angles[i] += angles[i] > 180 ? -360 : angles[i] <= -180 ? 360 : 0;
    }
    return rbl_vec((float)angles[0], (float)angles[1], (float)angles[2]);
}
