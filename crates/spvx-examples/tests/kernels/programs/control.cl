/* Loops, switches, early exits and calls. */
#define UNTIL(test) for (; !(test);)
int later(int x);

int classify(int x) {
    int r = 0;
    switch (x) {
        int skipped;
    case 0: r += 1;
    case 1: case 2: r += 10; break;
    case 3: skipped = 7; r += skipped;
    default: r += 100;
    case 5: { int twice = r * 2; r = twice + 1000; }
        if (x > 7) break;
    case 6: return -r;
    case 10 ... 12: switch (x & 1) { case 0: return 77; } r = 5;
    }
    return r;
}

int first_above(global int *values, int limit) {
    for (int i = 0;; i++) {
        do { if (values[i] > limit) return i; } while (0);
    }
}

int sign_of(long x) { if (x < 0) return -1; else if (x) return 1; else return 0; }
void bump(int *x) { if (*x > 3) return; ++*x; return; *x = 100; }
static inline int countdown(int n) { while (n-- > 2) {} return n; }

void run(global int *out, global int *in) {
    for (int i = -1; i < in[14]; i++) PUT(classify(i));
    int i = 0, j;
    UNTIL(i == in[3]) i++;
    for (i = 0;;) if (++i > in[4]) break;
    PUT(i);
    for (;; i--) if (!i) break;
    for (i = 0, j = 9; i < j && later(i) < 40; i++, j--) { if (i & 1) continue; PUT(i * j); }
    do { if (--j == 3) continue; PUT(j); } while (j > 1 && (in[j] || later(j)));
    #pragma unroll
    for (i = 0; i < 6; i++) {
        switch ((char)in[i]) { case 1: continue; case 4: break; default: PUT(i); }
        for (j = 0; j < 9; j++) { if (j > i) break; else if (j & 1) continue; PUT(j); }
    }
    switch ((long)in[1] << 40) { case 1L << 40: PUT(1); break; case -1: PUT(2); }
    switch (-in[1]) { case -1: PUT(3); } switch (in[1]) {} switch (in[2]) default: PUT(4);
    switch (in[2]) { case 1: PUT(5); default: PUT(6); case 3: PUT(7); }
    switch (in[1]) { case 1: default: case 2: PUT(8); case 3: ; }
    while (in[1]) { PUT(9); break; } do { PUT(10); break; } while (later(1)); for (;; later(2)) break;
    while (0) PUT(11); if (0) PUT(12); else PUT(13);
    PUT(first_above(in, 5)); PUT(sign_of(-in[2])); j = 2; bump(&j); bump(&j); bump(&j); PUT(j); PUT(countdown(in[9]));
    unused: PUT(later(later(in[1])));
}

int later(int x) { x *= 11; return x; }
