
/* Exponentials, logarithms, powers and hyperbolic functions, from Taylor series in pairs. */

#if BYTES == 4
#define LN2 ((Pair)(0x1.62e43p-1, -0x1.05c61p-29))
#define LN10 ((Pair)(0x1.26bb1cp+1, -0x1.12aabap-25))
#define LOG2E ((Pair)(0x1.715476p+0, 0x1.4ae0cp-26))
#define LOG10E ((Pair)(0x1.bcb7b2p-2, -0x1.5b235ep-27))
#define THIRD ((Pair)(0x1.555556p-2, -0x1.555556p-27))
#else
#define LN2 ((Pair)(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56))
#define LN10 ((Pair)(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53))
#define LOG2E ((Pair)(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56))
#define LOG10E ((Pair)(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57))
#define THIRD ((Pair)(0x1.5555555555555p-2, 0x1.5555555555555p-56))
#endif

/* e^x overflows or vanishes well before this. */
#define EXP_LIMIT (T)BIAS
/* Beyond this, 1 vanishes beside e^x. */
#define EXP_LARGE (T)FRACTION

/* e^x is 2^doublings(x) * (1 + exp_rest(x)). */
#define doublings(x) rint((x) * LOG2E.s0)

Pair exp_rest(Pair x) {
    Pair r = add(x, multiply(LN2, pair(-doublings(x.x))));
    T z = r.x;
    T p = 0;
#if BYTES == 8
    STEP(1.0 / 87178291200) STEP(1.0 / 6227020800) STEP(1.0 / 479001600) STEP(1.0 / 39916800) STEP(1.0 / 3628800)
    STEP(1.0 / 362880)
#endif
    STEP(1.0 / 40320) STEP(1.0 / 5040) STEP(1.0 / 720) STEP(1.0 / 120) STEP(1.0 / 24) STEP(1.0 / 6)
    return add(r, add(multiply(r, r) * 0.5, pair(z * z * z * p)));
}

T exp_pair(Pair x) {
    if (!(fabs(x.x) < EXP_LIMIT)) return x.x > 0 ? INF : x.x < 0 ? 0 : NAN;
    return spvx_ldexp(add(pair(1), exp_rest(x)).x, (int)doublings(x.x));
}

/* e^(a * b), where the product may overflow. */
T exp_product(Pair a, Pair b) {
    T rough = a.x * b.x;
    return exp_pair(fabs(rough) < EXP_LIMIT ? multiply(a, b) : pair(rough));
}

/* For |x| <= 2 * EXP_LARGE. */
Pair expm1_pair(T x) {
    T factor = power_of_two((int)doublings(x));
    return add(exact_sum(factor, -1), exp_rest(pair(x)) * factor);
}

T spvx_exp(T x) { return exp_pair(pair(x)); }
T spvx_exp2(T x) { return exp_product(pair(x), LN2); }
T spvx_exp10(T x) { return exp_product(pair(x), LN10); }

T spvx_expm1(T x) {
    if (fabs(x) < TINY * TINY) return x;
    return fabs(x) < EXP_LARGE ? expm1_pair(x).x : spvx_exp(x) - 1;
}

/* For a finite x > 0. With x = 2^k * m, log(m) is 2 * atanh((m - 1) / (m + 1)). */
Pair log_pair(Pair x) {
    int k = exponent(x.x) + (significand(x.x) > (Bits)(UNIT * 1.4142135623730951));
    Pair m = scale(x, -k);
    Pair s = divide(exact_sum(m.x - 1, m.y), add(m, pair(1))), square = multiply(s, s);
    T z = square.x;
    T p = 0;
#if BYTES == 8
    STEP(1.0 / 25) STEP(1.0 / 23) STEP(1.0 / 21) STEP(1.0 / 19) STEP(1.0 / 17) STEP(1.0 / 15)
#endif
    STEP(1.0 / 13) STEP(1.0 / 11) STEP(1.0 / 9) STEP(1.0 / 7) STEP(1.0 / 5)
    Pair series = add(s, multiply(multiply(s, square), add(THIRD, pair(z * p))));
    return add(multiply(LN2, pair(k)), series * 2);
}

T logarithm(T x, Pair factor) {
    if (is_zero(x)) return -INF;
    if (is_negative(x)) return NAN;
    return is_finite(x) ? multiply(log_pair(pair(x)), factor).x : x;
}

T spvx_log(T x) { return logarithm(x, pair(1)); }
T spvx_log2(T x) { return logarithm(x, LOG2E); }
T spvx_log10(T x) { return logarithm(x, LOG10E); }

T spvx_log1p(T x) {
    if (fabs(x) < TINY * TINY) return x;
    if (!(x > -1)) return x == -1 ? -INF : NAN;
    return x == INF ? x : log_pair(exact_sum(1, x)).x;
}

/* |x|^y, for an x that is no NaN and a y that is neither that nor zero. */
T power(T x, Pair y) {
    if (!is_ordinary(x)) return is_zero(x) == is_negative(y.x) ? INF : 0;
    return fabs(x) == 1 ? 1 : exp_product(log_pair(pair(fabs(x))), y);
}

T spvx_pow(T x, T y) {
    if (is_zero(y) || x == 1) return 1;
    if (is_nan(x) || is_nan(y) || (is_negative(x) && is_ordinary(x) && y != trunc(y))) return NAN;
    T result = power(x, pair(y));
    return is_odd(y) ? copysign(result, x) : result;
}

T spvx_powr(T x, T y) {
    if (is_nan(x) || is_nan(y) || (is_negative(x) && !is_zero(x))) return NAN;
    if (is_zero(y)) return is_ordinary(x) ? 1 : NAN;
    return x == 1 && !is_finite(y) ? NAN : power(x, pair(y));
}

Pair integer_pair(int n) { return exact_sum((T)(n & ~255), (T)(n & 255)); }

T spvx_pown(T x, int n) {
    if (n == 0) return 1;
    if (is_nan(x)) return x;
    T result = power(x, integer_pair(n));
    return n & 1 ? copysign(result, x) : result;
}

T spvx_rootn(T x, int n) {
    if (n == 0 || is_nan(x) || (is_negative(x) && !is_zero(x) && !(n & 1))) return NAN;
    T result = power(x, divide(pair(1), integer_pair(n)));
    return n & 1 ? copysign(result, x) : result;
}

T spvx_cbrt(T x) { return is_ordinary(x) ? copysign(power(x, THIRD), x) : x; }

/* e^a / 2, which is finite for a little longer than e^a. */
T half_exp(T a) { return a < EXP_LIMIT ? exp_pair(add(pair(a), -LN2)) : a * INF; }

T spvx_sinh(T x) {
    T a = fabs(x);
    if (a < TINY) return x;
    if (!(a < EXP_LARGE)) return copysign(half_exp(a), x);
    Pair e = expm1_pair(a);
    return copysign(add(e, divide(e, add(e, pair(1)))).x * 0.5, x);
}

T spvx_cosh(T x) {
    T a = fabs(x);
    if (!(a < EXP_LARGE)) return half_exp(a);
    Pair e = add(expm1_pair(a), pair(1));
    return add(e, divide(pair(1), e)).x * 0.5;
}

T spvx_tanh(T x) {
    T a = fabs(x);
    if (!(a >= TINY)) return x;
    Pair e = expm1_pair(2 * fmin(a, EXP_LARGE));
    return copysign(divide(e, add(e, pair(2))).x, x);
}

/* log(a + sqrt(a * a + term)), for a term of 1 or -1. */
T area(T a, T term) {
    if (a > 1 / TINY) return is_finite(a) ? add(log_pair(pair(a)), LN2).x : a;
    return log_pair(add(pair(a), root(add(exact_product(a, a), pair(term))))).x;
}

T spvx_asinh(T x) { return fabs(x) >= TINY ? copysign(area(fabs(x), 1), x) : x; }
T spvx_acosh(T x) { return x >= 1 ? area(x, -1) : NAN; }

T spvx_atanh(T x) {
    T a = fabs(x);
    if (a < TINY) return x;
    if (!(a < 1)) return a == 1 ? copysign(INF, x) : NAN;
    return copysign(log_pair(divide(exact_sum(1, a), exact_sum(1, -a))).x * 0.5, x);
}
