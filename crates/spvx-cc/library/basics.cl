/* The float type T, and the functions that work on its bits. They treat subnormal numbers rightly on any device. */

#if BYTES == 4
typedef float T;
typedef unsigned int Bits;
typedef int SignedBits;
#define FRACTION 23
#define BIAS 127
/* Below this, x * x vanishes beside 1. */
#define TINY 0x1p-13
#else
typedef double T;
typedef unsigned long Bits;
typedef long SignedBits;
#define FRACTION 52
#define BIAS 1023
#define TINY 0x1p-28
#endif

#define WIDTH (8 * BYTES)
#define UNIT ((Bits)1 << FRACTION)
#define SIGN ((Bits)1 << (WIDTH - 1))
#define INFINITE_BITS ((Bits)(2 * BIAS + 1) << FRACTION)
#define bits(x) __builtin_astype((T)(x), Bits)
#define from_bits(x) __builtin_astype((Bits)(x), T)
#define magnitude_bits(x) (bits(x) & ~SIGN)
#define is_negative(x) (bits(x) >= SIGN)
#define is_zero(x) (magnitude_bits(x) == 0)
#define is_finite(x) (magnitude_bits(x) < INFINITE_BITS)
#define is_nan(x) (magnitude_bits(x) > INFINITE_BITS)
#define INF from_bits(INFINITE_BITS)
#define NAN from_bits(INFINITE_BITS | UNIT >> 1)
/* For an exponent of the normal range. */
#define power_of_two(n) from_bits((Bits)((n) + BIAS) << FRACTION)

/* The compiler's own built-ins. */
#define BUILT_IN __attribute__((overloadable))
BUILT_IN T fabs(T), BUILT_IN floor(T), BUILT_IN trunc(T), BUILT_IN rint(T), BUILT_IN sqrt(T);
BUILT_IN T copysign(T, T), BUILT_IN fmin(T, T), BUILT_IN fmax(T, T);
BUILT_IN Bits clz(Bits), BUILT_IN mul_hi(Bits, Bits);
BUILT_IN int min(int, int), BUILT_IN max(int, int);

/* A finite x that is not zero is significand(x) * 2^(exponent(x) - FRACTION), with the significand's top bit at UNIT. */
int missing_bits(T x) { return max((int)clz(magnitude_bits(x)) - (WIDTH - 1 - FRACTION), 0); }
int exponent(T x) { return max((int)(magnitude_bits(x) >> FRACTION), 1) - BIAS - missing_bits(x); }
Bits significand(T x) { return (bits(x) << missing_bits(x) & (UNIT - 1)) | UNIT; }
bool is_ordinary(T x) { return magnitude_bits(x) - 1 < INFINITE_BITS - 1; }

T spvx_ldexp(T x, int n) {
    if (!is_ordinary(x)) return x;
    int biased = exponent(x) + BIAS + min(max(n, -4 * BIAS), 4 * BIAS);
    Bits digits = significand(x), result = ((Bits)(biased - 1) << FRACTION) + digits;
    if (biased < 1) {
        int dropped = min(1 - biased, FRACTION + 2);
        result = (digits + ((Bits)1 << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    }
    return from_bits((bits(x) & SIGN) | (biased > 2 * BIAS ? INFINITE_BITS : result));
}

int spvx_frexp_second(T x) { return is_ordinary(x) ? exponent(x) + 1 : 0; }
T spvx_frexp(T x) { return is_ordinary(x) ? copysign(from_bits(bits(0.5) - UNIT + significand(x)), x) : x; }

/* FP_ILOGB0 and FP_ILOGBNAN are the least and the greatest int. */
int spvx_ilogb(T x) { return is_ordinary(x) ? exponent(x) : is_zero(x) ? -2147483647 - 1 : 2147483647; }
T spvx_logb(T x) { return is_ordinary(x) ? (T)exponent(x) : is_zero(x) ? -INF : fabs(x); }

SignedBits rank(T x) { return is_negative(x) ? -(SignedBits)magnitude_bits(x) : (SignedBits)bits(x); }

T spvx_nextafter(T x, T y) {
    if (is_nan(x) || is_nan(y)) return NAN;
    if (rank(x) == rank(y)) return y;
    if (is_zero(x)) return from_bits((bits(y) & SIGN) | 1);
    return from_bits((rank(x) < rank(y)) == is_negative(x) ? bits(x) - 1 : bits(x) + 1);
}

T spvx_modf_second(T x) { return trunc(x); }
T spvx_modf(T x) { return copysign(fabs(x) == INF ? 0 : x - trunc(x), x); }

T spvx_fract_second(T x) { return floor(x); }
T spvx_fract(T x) {
    if (!is_ordinary(x)) return is_nan(x) ? x : copysign(0, x);
    return fmin(x - floor(x), from_bits(bits(1) - 1));
}

bool is_odd(T x) { return fabs(x - 2 * trunc(x * 0.5)) == 1; }

/* One step of Horner's rule, for the polynomial p in z. */
#define STEP(coefficient) p = p * z + (coefficient);
