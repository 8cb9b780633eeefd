
/* Numbers of twice the precision, as the unevaluated sum of two: x, and the far smaller y (Dekker, 1971).
 * They need no fused multiply-add and no wider type, which devices may lack. */

typedef T Pair __attribute__((ext_vector_type(2)));

#define pair(x) ((Pair)((T)(x), (T)0))

/* For |a| >= |b|. */
Pair ordered_sum(T a, T b) {
    T sum = a + b;
    return (Pair)(sum, b - (sum - a));
}

Pair exact_sum(T a, T b) {
    T sum = a + b, from_b = sum - a;
    return (Pair)(sum, (a - (sum - from_b)) + (b - from_b));
}

#define LOWER_BITS (FRACTION / 2 + 1)
#define upper_half(x) from_bits((bits(x) + ((Bits)1 << (LOWER_BITS - 1))) >> LOWER_BITS << LOWER_BITS)

Pair exact_product(T a, T b) {
    T product = a * b, a1 = upper_half(a), b1 = upper_half(b), a2 = a - a1, b2 = b - b1;
    return (Pair)(product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2);
}

Pair add(Pair a, Pair b) {
    Pair sum = exact_sum(a.x, b.x);
    return exact_sum(sum.x, sum.y + (a.y + b.y));
}

Pair multiply(Pair a, Pair b) {
    Pair product = exact_product(a.x, b.x);
    return ordered_sum(product.x, product.y + (a.x * b.y + a.y * b.x));
}

/* The second step also mends the device's own error in dividing, as it does in the root below. */
Pair divide(Pair a, Pair b) {
    T first = a.x / b.x;
    Pair back = exact_product(first, b.x);
    return ordered_sum(first, (a.x - back.x - back.y + a.y - first * b.y) / b.x);
}

Pair root(Pair a) {
    if (a.x == 0) return pair(0);
    T first = sqrt(a.x);
    Pair back = exact_product(first, first);
    return ordered_sum(first, (a.x - back.x - back.y + a.y) / (first + first));
}

Pair scale(Pair a, int n) { return (Pair)(spvx_ldexp(a.x, n), spvx_ldexp(a.y, n)); }

T spvx_hypot(T x, T y) {
    if (fabs(x) == INF || fabs(y) == INF) return INF;
    if (is_nan(x) || is_nan(y)) return NAN;
    int size = max(exponent(x), exponent(y));
    T a = spvx_ldexp(x, -size), b = spvx_ldexp(y, -size);
    return spvx_ldexp(root(add(exact_product(a, a), exact_product(b, b))).x, size);
}
