
/* The error and gamma functions. */

#if BYTES == 4
#define TWO_OVER_ROOT_PI ((Pair)(0x1.20dd76p+0, -0x1.f7ac92p-25))
#define LOG_ROOT_TWO_PI ((Pair)(0x1.d67f1cp-1, 0x1.0c97d6p-26))
#else
#define TWO_OVER_ROOT_PI ((Pair)(0x1.20dd750429b6dp+0, 0x1.1ae3a914fed8p-56))
#define LOG_ROOT_TWO_PI ((Pair)(0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55))
#endif

/* The Taylor series, for 0 <= a < 2. In pairs it is precise enough to give erfc too. */
Pair erf_series(T a) {
    Pair square = exact_product(a, a), term = pair(a), sum = term;
    for (T n = 1; fabs(term.x) > a * (TINY * TINY / 256); n++) {
        term = divide(multiply(term, -square), pair(n));
        sum = add(sum, divide(term, pair(2 * n + 1)));
    }
    return multiply(sum, TWO_OVER_ROOT_PI);
}

/* Laplace's continued fraction, for a >= 2. */
T erfc_fraction(T a) {
    if (a > 28) return 0;
    T denominator = a;
    for (T n = BYTES == 4 ? 20 : 72; n > 0; n--) denominator = a + n * 0.5 / denominator;
    return exp_pair(-exact_product(a, a)) * divide(TWO_OVER_ROOT_PI * 0.5, pair(denominator)).x;
}

T spvx_erf(T x) {
    T a = fabs(x);
    if (!(a >= TINY)) return x * TWO_OVER_ROOT_PI.x;
    return copysign(a < 2 ? erf_series(a).x : 1 - erfc_fraction(a), x);
}

T spvx_erfc(T x) {
    T a = fabs(x);
    if (!(a >= TINY)) return 1 - x * TWO_OVER_ROOT_PI.x;
    if (a < 2) return add(pair(1), erf_series(a) * copysign(1, -x)).x;
    T tail = erfc_fraction(a);
    return x > 0 ? tail : 2 - tail;
}

/* log |gamma(x)|, for an x of moderate size that is no pole: Stirling's series, after stepping up to where it holds. */
Pair log_gamma(T x) {
    Pair y = pair(fabs(x)), skipped = pair(1);
    for (; y.x < 2 * BYTES; y = add(y, pair(1))) skipped = multiply(skipped, y);
    T z = 1 / (y.x * y.x);
    T p = 0;
#if BYTES == 8
    STEP(1.0 / 156) STEP(-691.0 / 360360) STEP(1.0 / 1188)
#endif
    STEP(-1.0 / 1680) STEP(1.0 / 1260) STEP(-1.0 / 360) STEP(1.0 / 12)
    Pair sum = add(multiply(add(y, pair(-0.5)), log_pair(y)), -y);
    sum = add(add(sum, LOG_ROOT_TWO_PI), add(pair(p / y.x), -log_pair(skipped)));
    if (x > 0) return sum;
    return add(log_pair(divide(PI, exact_product(-x, fabs(spvx_sinpi(x))))), -sum);
}

#define is_pole(x) ((x) <= 0 && (x) == floor(x))

int spvx_lgamma_r_second(T x) {
    if (is_nan(x)) return 1;
    if (is_zero(x) || (fabs(x) >= 1 && is_pole(x))) return 0;
    return is_negative(x) && (x > -1 || is_odd(floor(x))) ? -1 : 1;
}

T spvx_lgamma(T x) {
    if (!is_finite(x)) return fabs(x);
    if (fabs(x) < TINY * TINY) return -spvx_log(from_bits(magnitude_bits(x)));
    if (is_pole(x)) return INF;
    if (x == 1 || x == 2) return 0;
    return x > 1 / (TINY * TINY) ? x * add(log_pair(pair(x)), pair(-1)).x : log_gamma(x).x;
}

T spvx_lgamma_r(T x) { return spvx_lgamma(x); }

T spvx_tgamma(T x) {
    if (fabs(x) < TINY * TINY) return 1 / x;
    if (is_nan(x) || is_pole(x)) return NAN;
    return x > EXP_LIMIT ? INF : copysign(exp_pair(log_gamma(x)), (T)spvx_lgamma_r_second(x));
}
