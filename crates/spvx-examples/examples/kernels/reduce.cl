/* Each workgroup sums its share of the values. Its size is a power of two, and `partial` is as long. */
kernel void reduce(global long *sums, global const int *values, uint count, local long *partial) {
    size_t id = get_local_id(0);
    long sum = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) sum += values[i];
    partial[id] = sum;
    for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) partial[id] += partial[id + active];
    }
    if (id == 0) sums[get_group_id(0)] = partial[0];
}
