/// Transcendental functions that give the same bits on every machine, which libm's do not.
/// They use only IEEE 754 arithmetic, are good to about one unit in the last place, and treat zeros,
/// infinities and NaN as C's functions do.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define RBL_PI 3.14159265358979323846
#define RBL_TAU_F 6.28318530717958647692f

double rbl_sin(double radians);
double rbl_cos(double radians);
double rbl_tan(double radians);
double rbl_asin(double x);
double rbl_acos(double x);
double rbl_atan2(double y, double x);
double rbl_exp(double x);
double rbl_log(double x);
double rbl_log2(double x);          ///< Exact for powers of two.
double rbl_log10(double x);         ///< Exact for powers of ten.
double rbl_pow(double x, double y); ///< Exact where the result is a small integer.
double rbl_cbrt(double x);

#ifdef __cplusplus
}
#endif
