/* c = a * b, for a of rows * inner and b of inner * columns. Each workgroup shares one tile of each at a time. */
#define TILE 8

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void product(global float *restrict c, global const float *a, global const float *b, uint rows, uint inner, uint columns) {
    local float left[TILE][TILE], right[TILE][TILE];
    uint column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (uint start = 0; start < inner; start += TILE) {
        left[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
        right[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++) sum = mad(left[y][k], right[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns) c[row * columns + column] = sum;
}
