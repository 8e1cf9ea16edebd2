/* exp, log, tanh, sigmoid and sums, written so that a compiler can vectorize the loops that call
 * them. It cannot do that with the C library's functions, which the double build uses. */
#ifndef AUTOGRAD_FAST_MATHS_H
#define AUTOGRAD_FAST_MATHS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "autograd/tensor.h"

#define AG_INLINE __attribute__((always_inline)) static inline

#ifdef AG_DOUBLE

AG_INLINE double ag_exp_of(double x)
{
    return exp(x);
}

AG_INLINE double ag_log_of(double x)
{
    return log(x);
}

AG_INLINE double ag_tanh_of(double x)
{
    return tanh(x);
}

#else

/* e^x = 2^n e^r, where n is the whole number nearest to x / ln 2 and so |r| < 0.35.
 * Returns e^r - 1, by its Taylor series, and sets *power = 2^n: 0 for n = -127, infinite for 128.
 */
AG_INLINE float ag_exp_parts(float x, float *power)
{
    const float rounder = 0x1.8p23f + 127; /* adding it leaves n + 127 in the lowest bits */
    float shifted = x * 1.44269504f + rounder, n = shifted - rounder;
    float r = x - n * 0.693359375f + n * 2.12194440e-4f; /* ln 2 in two parts, for accuracy */
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 23; /* into the exponent */
    memcpy(power, &bits, sizeof bits);
    float series = 1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720)));
    return r + r * r * (0.5f + r * series);
}

/* Written with comparisons, so that a NaN stays a NaN. */
AG_INLINE float ag_clamp(float x, float low, float high)
{
    x = low > x ? low : x;
    return high < x ? high : x;
}

AG_INLINE float ag_exp_of(float x)
{
    float power, rest = ag_exp_parts(ag_clamp(x, -88, 89), &power);
    return power * (1 + rest);
}

/* x = 2^n m, with m between 1/√2 and √2. Then ln x = n ln 2 + 2 (s + s³/3 + s⁵/5 + ...), where
 * s = (m - 1) / (m + 1). */
AG_INLINE float ag_log_of(float x)
{
    const float lifted = x * (x < 1e-30f ? 0x1p32f : 1); /* the tiniest floats have another form */
    uint32_t bits;
    memcpy(&bits, &lifted, sizeof bits);
    const int32_t n = (int32_t)(bits - 0x3f3504f3) >> 23; /* those are the bits of 1/√2 */
    bits -= (uint32_t)n << 23;
    float m;
    memcpy(&m, &bits, sizeof m);
    const float s = (m - 1) / (m + 1), square = s * s;
    const float series = 2.f / 3 + square * (2.f / 5 + square * (2.f / 7 + square * (2.f / 9)));
    float result = (n - (x < 1e-30f ? 32 : 0)) * 0.693147181f + s * (2 + square * series);
    result = x == 0 ? -INFINITY : result;
    result = x < 0 ? NAN : result;
    return x < INFINITY ? result : x;
}

/* tanh x = (e^2x - 1) / (e^2x + 1), with e^2x - 1 found without cancellation near 0. */
AG_INLINE float ag_tanh_of(float x)
{
    float power, rest = ag_exp_parts(ag_clamp(2 * x, -40, 40), &power);
    float less_one = power * rest + (power - 1);
    return less_one / (less_one + 2);
}

#endif

AG_INLINE ag_real ag_sigmoid_of(ag_real x)
{
    return 1 / (1 + ag_exp_of(-x));
}

/* A single running sum would make each addition wait for the last, so there are AG_LANES of them.
 */
enum { AG_LANES = 32 };

AG_INLINE ag_real ag_sum_of_lanes(ag_real lanes[AG_LANES])
{
    for (int lane = 0; lane < 8; lane++)
        lanes[lane] += lanes[lane + 8] + lanes[lane + 16] + lanes[lane + 24];
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) +
           ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

/* Σ_i a[i * a_stride] b[i * b_stride] */
AG_INLINE ag_real ag_dot(int count, const ag_real *a, ptrdiff_t a_stride, const ag_real *b,
                         ptrdiff_t b_stride)
{
    ag_real lanes[AG_LANES] = {0};
    int i = 0;
    if (a_stride == 1 && b_stride == 1)
        for (; i + AG_LANES <= count; i += AG_LANES)
            for (int lane = 0; lane < AG_LANES; lane++)
                lanes[lane] += a[i + lane] * b[i + lane];
    ag_real sum = ag_sum_of_lanes(lanes);
    for (; i < count; i++)
        sum += a[i * a_stride] * b[i * b_stride];
    return sum;
}

AG_INLINE ag_real ag_total(int count, const ag_real *x)
{
    ag_real sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += x[i];
    return sum;
}

AG_INLINE ag_real ag_largest(int count, const ag_real *x)
{
    ag_real lanes[AG_LANES], largest = x[0];
    int i = 0;
    if (count >= AG_LANES) {
        memcpy(lanes, x, sizeof lanes);
        for (; i + AG_LANES <= count; i += AG_LANES)
#pragma omp simd
            for (int lane = 0; lane < AG_LANES; lane++)
                lanes[lane] = x[i + lane] > lanes[lane] ? x[i + lane] : lanes[lane];
        for (int lane = 0; lane < AG_LANES; lane++)
            largest = lanes[lane] > largest ? lanes[lane] : largest;
    }
    for (; i < count; i++)
        largest = x[i] > largest ? x[i] : largest;
    return largest;
}

#endif
