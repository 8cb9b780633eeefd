/* The Black-Scholes price of call options. */
typedef struct { float spot, strike, years; } Option;

float normal_below(float x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }

kernel void price(global float *prices, global const Option *options, float rate, float volatility) {
    Option option = options[get_global_id(0)];
    float spread = volatility * sqrt(option.years);
    float upper = (log(option.spot / option.strike) + rate * option.years) / spread + spread / 2;
    float discounted = option.strike * exp(-rate * option.years);
    prices[get_global_id(0)] = option.spot * normal_below(upper) - discounted * normal_below(upper - spread);
}
