/* Pointer arithmetic, pointers that change their object, and pointers in memory. */
typedef struct { global int *base; int stride; } View;
typedef struct Node { int value; struct Node *next; } Node;
typedef struct { char tag; int values[4]; float weight; } Row;

global int *cell(View *view, int row) { return view->base + row * view->stride; }
int *larger(int *a, int *b) { return *a > *b ? a : b; }
void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
void step(global int **cursor) { *cursor += 2; }
int last(int values[], int count) { values += count - 1; return values[0] + *&values[-1]; }
int corner(int (*rows)[3]) { return rows[1][2] + **rows; }
int diagonal(int rows[2][3], int i) { return rows[i][i]; }
int or_else(const int *value) { return value ? *value : -1; }
int total(const Row *row) { int sum = row->tag; for (const int *v = row->values; v != row->values + 4; v++) sum += *v; return sum; }

void run(global int *out, global int *in) {
    global int *p = in + 3, *end = &in[9];
    PUT(*p++); PUT(*++p); PUT(p[-2]); PUT(2[p]); PUT(end - p); PUT(p - end); PUT(p < end); PUT(p + 4 == end); PUT(*(1 + p));
    while (end > p) PUT(*--end);
    for (p = in + 4; p >= in + 1; p -= in[2]) PUT(*p);
    p += (char)-1 * -in[3]; PUT(*p); step(&p); PUT(*p); PUT(!p); PUT(p != 0);
    View view = {in + 1, in[3]}, other = view; *cell(&view, 20) = 5; PUT(*cell(&other, in[2]));
    int a = in[1], b = in[2], ring[2][3] = {{1, 2, 3}, {4, 5, 6}};
    swap(&a, &b); swap(&a, &ring[1][in[1]]); *larger(&a, &b) += 10; PUT(a); PUT(b); PUT(*larger(ring[0], &b));
    PUT(last(ring[1], 3)); PUT(corner(ring)); PUT(diagonal(ring, in[1])); PUT((&ring[0][0])[in[4]]); PUT(or_else(0)); PUT(or_else(&b));
    int *maybe = 0; PUT(maybe == 0); if (in[1]) maybe = &a; PUT(or_else(maybe)); PUT(maybe == &a); PUT(maybe == &b);
    int ping[4] = {1, 2, 3, 4}, pong[4], *from = ping, *to = pong;
    for (int turn = 0; turn < in[3]; turn++) {
        for (int i = 0; i < 4; i++) to[i] = from[i] + from[(i + 1) & 3];
        int *t = from; from = to; to = t;
    }
    PUT(from[2]); PUT(to[1]);
    Node nodes[3], extra = {40, 0}, *head = &extra;
    for (int i = 0; i < in[3]; i++) { nodes[i] = (Node){i + 1, head}; head = &nodes[i]; }
    for (; head; head = head->next) PUT(head->value);
    global int *both[2] = {in, out - 1}; PUT(*both[in[1]]); PUT(both[in[0]][7]);
    Row rows[3] = {{1, {2, 3}}, {4, {5, 6, 7, 8}, 9}}, *row = rows; row++;
    PUT(total(row)); PUT(total(&rows[in[0]])); int *past = &row->values[in[4]]; PUT(past[-1]); PUT(row[in[0]].weight); PUT(&rows[2] - row);
}
