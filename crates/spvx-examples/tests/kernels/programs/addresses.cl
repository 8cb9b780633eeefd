/* What only buffer device addresses allow: global pointers in buffers, and as integers. */
typedef struct Node { global struct Node *next; int value; } Node;

void run(global int *out, global int *in) {
    global Node *nodes = (global Node *)(in + 32), *end = nodes + 9, *head = end;
    for (int i = 0; i < in[5]; i++) { nodes[i].next = head; nodes[i].value = i * i + 1; head = nodes + i; }
    for (; head != end; head = head->next) PUT(head->value);
    for (int i = 0; i < 5; i++) nodes[i].next = 0;
    PUT(*(global int *)((uintptr_t)in + 4 * in[7])); PUT((ulong)(in + 3) - (ulong)in); PUT((size_t)in & 3); PUT(!nodes->next);
}
