/* Counts each byte value: in local memory first, so that few atomics reach the buffer. */
kernel void histogram(global uint *counts, global const uchar *bytes, uint count) {
    local uint bins[256];
    for (size_t i = get_local_id(0); i < 256; i += get_local_size(0)) bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) atomic_inc(&bins[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(counts + i, bins[i]);
}
