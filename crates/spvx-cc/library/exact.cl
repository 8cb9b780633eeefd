
/* Remainders and the fused multiply-add, whose results are exact or correctly rounded. */

typedef struct {
    T rest;
    unsigned quotient;
} Division;

/* Long division of |x| by |y|, one bit at a time, with the low bits of the quotient. */
Division long_division(T x, T y) {
    if (!is_finite(x) || is_nan(y) || is_zero(y)) return (Division){NAN, 0};
    if (magnitude_bits(x) < magnitude_bits(y)) return (Division){from_bits(magnitude_bits(x)), 0};
    Bits rest = significand(x), divisor = significand(y);
    unsigned quotient = 0;
    for (int count = exponent(x) - exponent(y); count >= 0; count--) {
        bool fits = rest >= divisor;
        quotient = quotient << 1 | fits;
        rest = (fits ? rest - divisor : rest) << 1;
    }
    return (Division){spvx_ldexp((T)(rest >> 1), exponent(y) - FRACTION), quotient};
}

Division nearest_division(T x, T y) {
    Division division = long_division(x, y);
    /* Near the subnormal range the difference is taken at a larger scale, where no device flushes it. */
    int shift = exponent(y) < 0 ? 2 * FRACTION : 0;
    T rest = spvx_ldexp(division.rest, shift), beyond = spvx_ldexp(from_bits(magnitude_bits(y)), shift) - rest;
    if (rest > beyond || (rest == beyond && division.quotient & 1))
        return (Division){spvx_ldexp(-beyond, -shift), division.quotient + 1};
    return division;
}

T spvx_fmod(T x, T y) { return copysign(long_division(x, y).rest, x); }
T spvx_remainder(T x, T y) { return times_sign(nearest_division(x, y).rest, x); }
T spvx_remquo(T x, T y) { return spvx_remainder(x, y); }

int spvx_remquo_second(T x, T y) {
    int quotient = nearest_division(x, y).quotient & 127;
    return is_negative(x) == is_negative(y) ? quotient : -quotient;
}

/* Vulkan's Fma may round twice. This rounds the small terms to odd first (Boldo and Melquiond, 2008). */
T spvx_fma(T x, T y, T z) {
    T a = spvx_frexp(x), b = spvx_frexp(y);
    if (!is_ordinary(x) || !is_ordinary(y) || !is_finite(z)) return is_ordinary(z) && a * b == 0 ? z : a * b + z;
    int size = spvx_frexp_second(x) + spvx_frexp_second(y), lead = spvx_frexp_second(z) - size;
    if (lead > FRACTION + 3 && !is_zero(z)) return z;
    Pair product = exact_product(a, b);
    Pair upper = exact_sum(spvx_ldexp(spvx_frexp(z), max(lead, -2 * FRACTION - 8)), product.x);
    Pair lower = exact_sum(upper.y, product.y);
    T odd = lower.y != 0 && !(bits(lower.x) & 1) ? spvx_nextafter(lower.x, copysign(INF, lower.y)) : lower.x;
    Pair sum = exact_sum(upper.x, odd);

    /* A subnormal result is rounded a second time. Where that met a tie, what the first rounding dropped decides. */
    T result = spvx_ldexp(sum.x, size), dropped = sum.x - spvx_ldexp(result, -size);
    bool is_tie = is_finite(result) && dropped != 0 && fabs(dropped) == spvx_ldexp(1, -BIAS - FRACTION - size);
    return is_tie && sum.y != 0 && (sum.y > 0) == (dropped > 0) ? spvx_nextafter(result, copysign(INF, dropped)) : result;
}
