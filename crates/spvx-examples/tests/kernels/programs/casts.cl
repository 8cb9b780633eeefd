/* Objects that are accessed as other types. */
typedef struct { short a; char b, c; float f; } Small;
typedef int4 loose4 __attribute__((aligned(4)));

void copy(void *to, const void *from, int count) { while (count--) ((char *)to)[count] = ((const char *)from)[count]; }

void run(global int *out, global int *in) {
    global uchar *bytes = (global uchar *)in; global void *any = in + 16;
    PUT(bytes[64 + in[3]]); PUT(((global short *)any)[in[5]]); PUT(((global long *)any)[in[1]] >> 24); PUT(*(global int *)(bytes + 4 * in[7]));
    bytes[200 + in[1]] = 7; ((global short2 *)any)[in[9]].y = -2; ((global double *)any)[20] = in[3]; ((global float *)any)[50] = 0.5f;
    PUT(((global char16 *)any)[in[2]].s9); PUT(((global int3 *)any)[in[1]].z); PUT((*(global loose4 *)(in + in[1])).w);
    PUT((global char *)(in + in[5]) - (global char *)in); PUT((global int4 *)any - (global int4 *)in);
    int word = in[20]; ((char *)&word)[in[2]] = 1; PUT(word); PUT(((ushort *)&word)[1]); float real = in[3]; PUT(*(int *)&real);
    long wide = (long)in[21] * in[22]; ((int *)&wide)[in[1]] += 3; PUT(wide >> 32); PUT(((uchar *)&wide)[in[5]]);
    int4 quads[2] = {(int4)(1, 2, 3, 4), (int4)(5, 6, 7, 8)}; int *lanes = (int *)quads;
    lanes[in[6]] = 70; PUT(quads[1].z); PUT(lanes[in[3]]); PUT(((int2 *)quads)[in[2]].y); PUT(((int8 *)quads)->s7);
    int3 triples[2] = {(int3)(1, 2, 3), (int3)(4, 5, 6)}; PUT(((int *)triples)[in[5]]);
    char text[16] __attribute__((aligned(8))) = "0123456789abcde"; PUT(((int *)text)[in[2]]); ((long *)text)[1] = -2; PUT(text[in[8]]);
    Small s = {1, 2, 3, 4}, t; PUT(*(int *)&s); copy(&t, &s, sizeof s); PUT(t.c); PUT(t.f); ((short *)&t)[in[1]] = 0x506; PUT(t.b);
    short shorts[6] __attribute__((aligned(4))) = {1, 2, 3, 4, 5, 6}; PUT(((Small *)shorts)->b); bool flags[4] = {0, 1}; PUT(((uchar *)flags)[in[1]]);
}
