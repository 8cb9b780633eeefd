/* Operators on scalars, with C's promotions and conversions. in[i] is i up to 15, and noise from there on. */
enum colour { RED = -2, GREEN, BLUE = 1 << 4 };
typedef enum { OFF, ON } state;
constant int offset = BLUE + sizeof(long);
constant double third = 1.0 / 3;

void run(global int *out, global int *in) {
    int minus7 = -in[7], three = in[3];
    PUT(minus7 / three); PUT(minus7 % three); PUT(in[7] % -three); PUT((uint)minus7 % three); PUT((uint)minus7 / three);
    PUT(minus7 >> in[1]); PUT((uint)minus7 >> in[1]); PUT(three << (32 + in[2])); PUT(three << -in[1]); PUT(three << 33);
    PUT((long)three << (32 + in[2]) >> 30); PUT(three << (long)in[2]); PUT((char)three << in[9]);
    char c = in[15] * 9; uchar u = c; short s = c * 300; ushort w = s;
    PUT(c); PUT(u); PUT(s); PUT(w); PUT(c < u); PUT(c + u); PUT(~u); PUT(-w); PUT(+c); PUT(minus7 < 1u); PUT(minus7 < 1ul);
    u += 200; PUT(u); u >>= in[1]; PUT(u); u <<= in[9]; PUT(u); c /= -three; PUT(c); c %= 7u; PUT(c); s *= 0.7f; PUT(s);
    s >>= 17; PUT(s); w -= 70000L; PUT(w); w ^= -1; PUT(w); w |= 5; w &= ~1; PUT(w);
    c = 127; PUT(c++); PUT(c); PUT(--c); u = 0; PUT(u--); PUT(u);
    bool b = in[2]; PUT(b); b += 2; PUT(b); b -= 1; PUT(b); b = 0.25f * in[1]; PUT(b); b ^= true; PUT(b); b++; PUT(b); PUT(b + b);
    PUT(!minus7); PUT(!!minus7); PUT(!(0.0f * three)); PUT(three && 0.5f); PUT(in[0] || in[0]);
    int side = 0;
    PUT(in[0] && side++); PUT(in[1] || side++); PUT(in[1] && ++side); PUT((side += 2, side * 2)); PUT(side);
    PUT(in[0] ? side++ : side--); PUT(side); PUT(in[1] ? c : 2.5f); PUT(in[0] ? 1 : in[0] ? 2 : 3);
    in[1] ? (void)side++ : (void)0; PUT(side);
    float f = minus7 / 2.0f; f++; PUT(f); PUT(as_int(f)); PUT(as_int(-(f - f))); f *= third; PUT(as_int(f));
    float large = 1e8f * in[1]; PUT((large + 1) - large);
    PUT((int)(float)(in[1] + 16777216)); PUT((double)(float)(third * in[1]) == third);
    double d = (ulong)in[20] * third; PUT(as_long(d) >> 32); PUT(as_long(d)); PUT((long)(d / 1e9)); PUT(as_int((float)(uint)in[21]));
    enum colour e = in[1] ? GREEN : BLUE; state t = in[1]; PUT(e); PUT(e < RED); PUT(t == ON); PUT(offset); PUT('a' + '\xff');
    int x, y; x = y = three; x += y *= 2; PUT(x); PUT(sizeof x + sizeof(c + c) + sizeof(x++)); PUT(x);
    PUT(({ int z = x * 2; z + 1; })); PUT(0xFFFFFFFFFFFFFFFFul / in[10] >> 40); PUT(-2147483647 - 1 < three);
}
