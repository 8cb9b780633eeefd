
/* The trigonometric functions and their inverses, from Taylor series in pairs. */

#if BYTES == 4
#define PI ((Pair)(0x1.921fb6p+1, -0x1.777a5cp-24))
#define INVERSE_PI ((Pair)(0x1.45f306p-2, 0x1.b9391p-27))
#else
#define PI ((Pair)(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53))
#define INVERSE_PI ((Pair)(0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56))
#endif

/* What pi / 2 has beyond its pair, how far those three parts serve, and a word of zeros and the bits of 2 / pi. */
#if BYTES == 4
#define HALF_PI_REST -0x1.ee59dap-50
#define MODERATE 0x1p15
constant Bits two_over_pi[] = {
    0, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB,
};
#else
#define HALF_PI_REST -0x1.f1976b7ed8fbcp-110
#define MODERATE 0x1p30
constant Bits two_over_pi[] = {
    0, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561,
    0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484, 0xE99C7026B45F7E41,
    0x3991D639835339F4, 0x9C845F8BBDF9283B, 0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7,
    0x4F463F669E5FEA2D, 0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB,
};
#endif

/* An angle is rest.xy plus rest.z right angles, with |rest.xy| at most about pi / 4. */
typedef T Angle __attribute__((ext_vector_type(3)));

Bits bits_of_two_over_pi(int position) {
    int word = position / WIDTH, shift = position & (WIDTH - 1);
    return two_over_pi[word] << shift | two_over_pi[word + 1] >> 1 >> (WIDTH - 1 - shift);
}

/* Multiplies by just those bits of 2 / pi that matter modulo four (Payne and Hanek, 1983). */
Angle reduce_large(T a) {
    int position = exponent(a) - FRACTION - 2 + WIDTH;
    Bits digits = significand(a), first = bits_of_two_over_pi(position);
    Bits second = bits_of_two_over_pi(position + WIDTH), third = bits_of_two_over_pi(position + 2 * WIDTH);
    Bits carried = mul_hi(digits, third), middle = digits * second + carried;
    Bits top = digits * first + mul_hi(digits, second) + (middle < carried);
    Bits quadrant = (top + (SIGN >> 2)) >> (WIDTH - 2), lower = ~(Bits)0 >> WIDTH / 2;

    /* Half a word converts exactly. */
    const T down = (T)1 / ((Bits)1 << WIDTH / 2);
    Pair turns = exact_sum((T)((SignedBits)(top - (quadrant << (WIDTH - 2))) >> WIDTH / 2), (T)(top & lower) * down);
    turns = add(turns, pair((T)(middle >> WIDTH / 2) * (down * down)));
    turns = add(turns, pair((T)(middle & lower) * (down * down * down)));
    turns = add(turns, pair((T)(digits * third >> WIDTH / 2) * (down * down * down * down)));
    return (Angle)(multiply(turns * (2 * down), PI), (T)quadrant);
}

/* For a finite a >= 0. */
Angle reduce(T a) {
    if (a >= MODERATE) return reduce_large(a);
    T count = rint(a * (2 * INVERSE_PI.x));
    Pair first = exact_product(count, PI.x * 0.5), second = exact_product(count, PI.y * 0.5);
    Pair rest = add(exact_sum(a - first.x, -first.y), -second);
    return (Angle)(add(rest, pair(-count * HALF_PI_REST)), count);
}

/* The angle pi * a, for a finite a >= 0. */
Angle reduce_half_turns(T a) {
    T within = a - 2 * floor(a * 0.5), count = rint(within * 2);
    return (Angle)(multiply(pair(within - count * 0.5), PI), count);
}

Pair small_sine(Pair r) {
    T z = r.x * r.x;
    T p = 0;
#if BYTES == 8
    STEP(1.0 / 355687428096000) STEP(-1.0 / 1307674368000) STEP(1.0 / 6227020800)
#endif
    STEP(-1.0 / 39916800) STEP(1.0 / 362880) STEP(-1.0 / 5040) STEP(1.0 / 120) STEP(-1.0 / 6)
    return ordered_sum(r.x, r.y * (1 - z * 0.5) + r.x * z * p);
}

Pair small_cosine(Pair r) {
    Pair square = multiply(r, r);
    T z = square.x;
    T p = 0;
#if BYTES == 8
    STEP(-1.0 / 6402373705728000) STEP(1.0 / 20922789888000) STEP(-1.0 / 87178291200) STEP(1.0 / 479001600)
#endif
    STEP(-1.0 / 3628800) STEP(1.0 / 40320) STEP(-1.0 / 720) STEP(1.0 / 24)
    return add(pair(1), (Pair)(-0.5 * z, z * z * p - 0.5 * square.y));
}

/* The sine of the angle plus some right angles. A zero is positive. */
T sine(Angle angle, int ahead) {
    int quadrant = (int)angle.z + ahead;
    T value = quadrant & 1 ? small_cosine(angle.xy).x : small_sine(angle.xy).x;
    return quadrant & 2 ? 0 - value : value;
}

T tangent(Angle angle) {
    Pair s = small_sine(angle.xy), c = small_cosine(angle.xy);
    bool is_steep = (int)angle.z & 1;
    return divide(is_steep ? -c : s, is_steep ? s : c).x;
}

#define times_sign(value, x) from_bits(bits(value) ^ (bits(x) & SIGN))

T spvx_sin(T x) { return !is_finite(x) ? NAN : fabs(x) < TINY ? x : times_sign(sine(reduce(fabs(x)), 0), x); }
T spvx_cos(T x) { return !is_finite(x) ? NAN : sine(reduce(fabs(x)), 1); }
T spvx_tan(T x) { return !is_finite(x) ? NAN : fabs(x) < TINY ? x : times_sign(tangent(reduce(fabs(x))), x); }
T spvx_sincos(T x) { return spvx_sin(x); }
T spvx_sincos_second(T x) { return spvx_cos(x); }

T spvx_sinpi(T x) {
    if (fabs(x) < TINY * TINY) return x * PI.x;
    return is_finite(x) ? times_sign(sine(reduce_half_turns(fabs(x)), 0), x) : NAN;
}

T spvx_cospi(T x) { return is_finite(x) ? sine(reduce_half_turns(fabs(x)), 1) : NAN; }

T spvx_tanpi(T x) {
    if (!is_finite(x)) return NAN;
    if (fabs(x) < TINY * TINY) return x * PI.x;
    Angle angle = reduce_half_turns(fabs(x));
    int quadrant = (int)angle.z;
    if (angle.x == 0) return times_sign(copysign(quadrant & 1 ? INF : 0, quadrant & 2 ? -1 : 1), x);
    return times_sign(tangent(angle), x);
}

/* The angle of the point (x, y), or of (-x, y). Neither is negative, and the larger is near 1. */
Pair arc(Pair y, Pair x, bool is_left) {
    bool is_steep = y.x > x.x;
    Pair small = is_steep ? x : y, large = is_steep ? y : x;
    bool is_wide = small.x > large.x * 0.41421356;
    Pair t = is_wide ? divide(add(small, -large), add(small, large)) : divide(small, large);
    T z = t.x * t.x;
    T p = 0;
#if BYTES == 8
    STEP(1.0 / 45) STEP(-1.0 / 43) STEP(1.0 / 41) STEP(-1.0 / 39) STEP(1.0 / 37) STEP(-1.0 / 35) STEP(1.0 / 33)
    STEP(-1.0 / 31) STEP(1.0 / 29) STEP(-1.0 / 27) STEP(1.0 / 25) STEP(-1.0 / 23)
#endif
    STEP(1.0 / 21) STEP(-1.0 / 19) STEP(1.0 / 17) STEP(-1.0 / 15) STEP(1.0 / 13) STEP(-1.0 / 11) STEP(1.0 / 9)
    STEP(-1.0 / 7) STEP(1.0 / 5) STEP(-1.0 / 3)
    Pair angle = add(is_wide ? PI * 0.25 : pair(0), (Pair)(t.x, t.y * (1 - z) + t.x * z * p));
    if (is_steep) angle = add(PI * 0.5, -angle);
    return is_left ? add(PI, -angle) : angle;
}

/* Each inverse takes a factor: 1 for radians, or 1 / pi. */
T arc_tangent(T y, T x, Pair factor) {
    if (is_nan(x) || is_nan(y)) return NAN;
    T a = fabs(y), b = fabs(x);
    if (a == INF || b == INF) a = a == INF, b = b == INF;
    if (is_zero(a)) b = 1;
    int size = max(exponent(a), exponent(b));
    a = spvx_ldexp(a, -size), b = spvx_ldexp(b, -size);
    if (a < TINY * TINY && !is_negative(x)) return copysign(a / b * factor.x, y);
    return copysign(multiply(arc(pair(a), pair(b), is_negative(x)), factor).x, y);
}

Pair other_side(T x) { return root(add(pair(1), -exact_product(x, x))); }

T arc_sine(T x, Pair factor) {
    if (!(fabs(x) <= 1)) return NAN;
    return fabs(x) < TINY ? x * factor.x : copysign(multiply(arc(pair(fabs(x)), other_side(x), false), factor).x, x);
}

T arc_cosine(T x, Pair factor) {
    return fabs(x) <= 1 ? multiply(arc(other_side(x), pair(fabs(x)), x < 0), factor).x : NAN;
}

T spvx_atan(T x) { return arc_tangent(x, 1, pair(1)); }
T spvx_atan2(T y, T x) { return arc_tangent(y, x, pair(1)); }
T spvx_asin(T x) { return arc_sine(x, pair(1)); }
T spvx_acos(T x) { return arc_cosine(x, pair(1)); }
T spvx_atanpi(T x) { return arc_tangent(x, 1, INVERSE_PI); }
T spvx_atan2pi(T y, T x) { return arc_tangent(y, x, INVERSE_PI); }
T spvx_asinpi(T x) { return arc_sine(x, INVERSE_PI); }
T spvx_acospi(T x) { return arc_cosine(x, INVERSE_PI); }
