/* Initializers with designators and omitted braces, strings, and constants of the program's scope. */
typedef struct { char tag; int2 at; short list[3]; } Item;
typedef union { uchar bytes[6]; int word; } Either;
typedef struct { int first; struct { int inner; union { float real; int whole; }; }; Either either; } Nest;

constant Item items[] = {{'a', {1, 2}, {3, 4, 5}}, 'b', (int2)(6, 7), 8, [3] = {.list[1] = 9, 10, .tag = 'c'}};
constant int grid[3][2] = {1, 2, {3}, 5};
constant char greeting[] = "hi\t\"\377\0z", padded[2][4] = {"ab", {"cdef"}};
constant Nest nest = {1, {2, {.whole = 3}}, {.word = 0x01020304}};
constant char *constant words[] = {"one", "three"};
constant int *constant middle = &grid[1][0];
constant float4 scaled = (float4)(1, 2, 3, 4) * 2.0f;
constant bool flags[] = {true, false, 7};

int length_of(constant char *text) { int n = 0; while (*text++) n++; return n; }
int sum(const int *values, int count) { int total = 0; while (count--) total += values[count]; return total; }

void run(global int *out, global int *in) {
    for (int i = 0; i < in[4]; i++) { PUT(items[i].tag); PUT(items[i].at.y); for (int j = 0; j < 3; j++) PUT(items[i].list[j]); }
    for (int i = 0; i < in[6]; i++) PUT(grid[i / 2][i % 2]);
    for (int i = 0; i < in[8]; i++) { PUT(greeting[i]); PUT(padded[i / 4][i % 4]); }
    PUT(nest.inner); PUT(nest.whole); PUT(nest.either.bytes[in[1]]); PUT(middle[in[2]]); PUT(scaled.z); PUT(flags[in[2]]);
    PUT(length_of(words[in[1]])); PUT(length_of(in[0] ? "a" : "bc")); PUT("xyz"[in[1]]);
    for (int turn = 0; turn < in[2]; turn++) {
        int some[20] = {in[1], [10] = in[2], in[3]}, none[3] = {0}, one = {turn};
        PUT(sum(some, 20)); PUT(none[turn] + one); some[15] = none[1] = 100;
    }
    Item copy = items[in[1]], two[2] = {copy, {.at = in[5]}}; PUT(two[0].list[0]); PUT(two[1].at.x); PUT(two[1].tag);
    Nest mine = {.real = 1.5f, .first = in[7], .either = {{1, 2}}}; PUT(mine.whole); PUT(mine.inner); PUT(mine.either.word);
    int again[2][2] = {[0][1] = 5, [1][0] = 6, [0] = {7}}; PUT(sum(again[0], 2)); PUT(again[1][0]);
    const short table[] = {5, -6, 7}; char text[8] = "abc"; PUT(table[in[1]]); PUT(text[in[2]] + text[in[6]]);
    PUT(((int[]){1, in[2], 3})[in[1]]); PUT(((Item){.list = {1, in[9]}}).list[1]); PUT((int){in[3]}); PUT(++*&(int){4});
    PUT(__builtin_offsetof(Item, list[1]) + sizeof items + __alignof__(Item));
}
