/* Vectors of every length: literals, swizzles (also from macros), and OpenCL's rules for their operators. */
#define LANE(v, n) v.s##n
#define TURN(v) v.yzwx
#define SWAP(v) ((v).yx)
#define PUT2(v) (PUT((v).x), PUT((v).y))
#define PUT4(v) (PUT2((v).lo), PUT2((v).hi))
#define PUT8(v) (PUT4((v).lo), PUT4((v).hi))
#define PUT16(v) (PUT8((v).lo), PUT8((v).hi))

constant int4 ramp = (int4)(1, 2, 3, 4);
constant float8 halves = 0.5f;
constant short3 triples[2] = {(short3)(1, 2, 3), (short3)(-4)};

int16 reversed(int16 v) { return v.sfedcba9876543210; }
int2 both(int a) { return (int2)(a, -a); }
typedef struct { int2 v; } Wrapped;
Wrapped wrapped(int a) { return (Wrapped){both(a)}; }

void run(global int *out, global int *in) {
    int4 a = (int4)(in[1], in[2], in[3], in[4]), b = (int4)(in[9]), c = {a.zw, 0, -in[5]};
    int8 e = (int8)(a, c.xy, 7, b.x); int16 s = (int16)(e, e.odd, -e.even);
    PUT16(s); s = reversed(s); PUT16(s); PUT(LANE(s, A)); PUT(LANE(s, 3)); PUT(s.hi.odd.lo.y); PUT(s[in[13]]); PUT(a[in[2]]);
    a = TURN(a); PUT4(a); PUT2(SWAP(a.lo)); PUT2(SWAP(both(in[3]))); PUT4(a.xxyy); PUT4(TURN((a + b)));
    PUT2(wrapped(in[2]).v.yx); PUT4((int4)(in[1], 2, 3, 4).wzyx); PUT((int4)(2).x); PUT8(a.s01230123);
    a.xz = a.zx; a.w++; a.hi += 5; PUT4(a); s.s1f7 = a.xyz; s.even.hi = b; s[in[9]] = 99; s.lo.hi.x -= 3; PUT16(s);
    int3 t = a.xyz; t.hi = (int2)(41, 42); t.odd.x = 8; PUT(t.x); PUT(t.y); PUT(t.z); PUT(sizeof t + vec_step(t));
    PUT4(a < b); PUT4(!c); PUT4(c && a); PUT4(c || 0); PUT8(e >= 3); PUT4(c ? a : b); PUT4(a > 4 ? 1 : 2); PUT4(in[1] ? a : b);
    PUT4(a << 33); PUT4(c >> a); PUT4(2 - a); PUT4(c % 2); PUT8(~e / 3); e++; e *= e; e <<= 1; PUT8(e); PUT4(a * ramp);
    uchar4 bytes = as_uchar4(in[20]); bytes += (uchar)200; PUT4(bytes); PUT4(bytes << 9); PUT4(bytes > (uchar)99); PUT(as_int(bytes.wzyx));
    char16 many = as_char16((int4)(in[21], in[22], in[23], in[24])); PUT16(many >> 2); PUT2(as_long2(many) >> 28); PUT8(as_short8(many));
    PUT8(as_uchar8((long)in[25] * in[26])); PUT2(as_int2(as_long(many.lo))); PUT(as_int3(many).z); PUT(as_short3(as_int2(many.lo)).y);
    float8 f = halves * in[3]; f.s27 = -1; PUT8(f < 0); PUT8(as_int8(f / 3)); double2 d = (double2)(in[1], 0.25f); PUT2(d == 1);
    PUT(triples[in[1]].z); PUT(triples[0].y); PUT4((int4)true);
    global int4 *p = (global int4 *)in; p[8].yw = p[1].xz; p[9] = p->wzyx; (*p).x = 5; ((global int16 *)in)[4].hi = e;
}
