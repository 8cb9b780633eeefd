/* Attributes for `spvx cc`: the interface of kernels and shaders, and SPIR-V by number.
 *
 * Numbers are integer literals, or macros that expand to one. An operand may also be a float, a string, the name of
 * a type, or id(N) for the id of the constant N. */

#ifndef SPVX_H
#define SPVX_H

#define SPVX_ANNOTATE_(name, ...) __attribute__((annotate("spvx." name "(" #__VA_ARGS__ ")")))

/* On a parameter. A set on an entry point holds for all its parameters. */
#define spvx_set(number) SPVX_ANNOTATE_("set", number)
#define spvx_binding(number) SPVX_ANNOTATE_("binding", number)

/* On a constant scalar, whose value becomes the default; or on a local pointer parameter, for its length. */
#define spvx_spec_id(id) SPVX_ANNOTATE_("spec_id", id)

/* On an entry point. A function with an execution model is one, even without `kernel`. */
#define spvx_workgroup_size(x, y, z) SPVX_ANNOTATE_("workgroup_size", x, y, z)
#define spvx_execution_model(model) SPVX_ANNOTATE_("execution_model", model)
#define spvx_execution_mode(...) SPVX_ANNOTATE_("execution_mode", __VA_ARGS__)
#define spvx_vertex spvx_execution_model(0)
#define spvx_fragment spvx_execution_model(4)

/* On a variable, or on a parameter of an entry point. A pointer parameter points to the variable. */
#define spvx_storage_class(class) SPVX_ANNOTATE_("storage_class", class)
#define spvx_location(number) SPVX_ANNOTATE_("location", number)
#define spvx_decorate(...) SPVX_ANNOTATE_("decorate", __VA_ARGS__)
#define spvx_input spvx_storage_class(1)
#define spvx_uniform spvx_storage_class(2)
#define spvx_output spvx_storage_class(3)
#define spvx_flat spvx_decorate(14)
#define spvx_builtin(builtin) spvx_decorate(11, builtin)

#define SPVX_POSITION 0
#define SPVX_POINT_SIZE 1
#define SPVX_FRAG_COORD 15
#define SPVX_POINT_COORD 16
#define SPVX_FRONT_FACING 17
#define SPVX_FRAG_DEPTH 22
#define SPVX_VERTEX_INDEX 42
#define SPVX_INSTANCE_INDEX 43

/* On a function without a body. Pointers pass by reference, and spvx_literal parameters as literal words. */
#define spvx_instruction(opcode) SPVX_ANNOTATE_("instruction", opcode)
#define spvx_extended_instruction(set, number) SPVX_ANNOTATE_("instruction", set, number)
#define spvx_literal SPVX_ANNOTATE_("literal", )

/* Declares the opaque type `name`: spvx_type(name, requirements, opcode, operands...). `requirements` may be empty. */
#define spvx_type(name, requirements, ...) \
    typedef struct SPVX_ANNOTATE_("type", __VA_ARGS__) requirements name { int opaque_; } name

/* Beside any of the above: what the module must declare once it uses the declaration. */
#define spvx_extension(name) SPVX_ANNOTATE_("extension", name)
#define spvx_capability(number) SPVX_ANNOTATE_("capability", number)

#endif
