/* Structures and unions by value, in buffers, and packed. */
typedef struct { char c; float3 v; short s; long l; bool flag; } Mixed;
typedef struct { int count; int values[40]; } List;
typedef struct __attribute__((packed)) { char c; int i; short2 s; long l; } Packed;
typedef struct { char c; int i __attribute__((aligned(32))); Packed p; } Aligned;
typedef union { float f; int i; uchar4 bytes; short halves[2]; } Word;
typedef struct { int x, y; } Point;
typedef struct { int count; short rest[]; } Open;

Point swapped(Point p) { int x = p.x; p.x = p.y; p.y = x; return p; }
int cross_of(Point a, Point b) { return a.x * b.y - a.y * b.x; }
int changed(Point copy, Point *original) { original->x = 50; return copy.x; }
List appended(List list, int value) { list.values[list.count++] = value; return list; }

void run(global int *out, global int *in) {
    Point p = {in[1], in[2]}, q = swapped(p), r;
    PUT(p.x); PUT(q.x); PUT(cross_of(swapped(p), swapped(q))); PUT(swapped(swapped(q)).y); PUT(changed(p, &p)); PUT(p.x);
    r = q = in[1] ? p : q; PUT(r.x); p = (Point){p.y, p.x}; PUT(p.y); PUT((in[0] ? p : swapped(r)).x);
    List list = {0};
    for (int i = 0; i < in[3]; i++) list = appended(list, i + 5);
    PUT(list.count); PUT(appended(list, 9).values[in[3]]); *(global List *)(in + 512) = list; list = *(global List *)(in + 100);
    PUT(list.values[in[15]]);
    global Mixed *mixed = (global Mixed *)(in + 256);
    mixed[in[1]].c = -3; mixed[1].v.yz = 2.5f; mixed[1].s = 300; mixed[1].l = -in[9]; mixed[1].flag = in[2];
    Mixed m = mixed[in[1]]; PUT(m.c); PUT(m.v.z); PUT(m.s); PUT(m.l >> 32); PUT(m.flag); PUT(sizeof m);
    global Packed *packed = (global Packed *)(in + 32);
    PUT(packed[in[1]].i); PUT(packed[2].s.y); PUT(packed[in[3]].l >> 20); packed[in[2]].i = 0x11223344; packed[3].l += 77;
    packed[5] = packed[in[1]]; Packed own = packed[0]; own.s.x++; PUT(own.s.x);
    global Aligned *aligned = (global Aligned *)(in + 64); PUT(aligned[in[1]].i); PUT(aligned->p.i);
    Word w = {.f = in[3]}; PUT(w.i); w.bytes.y = 7; w.halves[in[1]] ^= 1; PUT(w.i); Word v = w; PUT(v.bytes.w);
    global Open *open = (global Open *)(in + 20); PUT(open->rest[in[5]]); open->rest[in[2]] = 1;
}
