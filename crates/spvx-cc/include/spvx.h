/* Attributes for `spvx cc`: the interface of kernels and shaders, and SPIR-V by number.
 *
 * Numbers are integer literals, or macros that expand to one. An operand may also be a float, a string, the name of
 * a type, or id(N) for the id of the constant N. */

#ifndef SPVX_H
#define SPVX_H

#define SPVX_ANNOTATE_(text) __attribute__((annotate(#text)))

/* On a parameter. A set on an entry point holds for all its parameters. */
#define spvx_set(set) SPVX_ANNOTATE_(spvx.set(set))
#define spvx_binding(binding) SPVX_ANNOTATE_(spvx.binding(binding))

/* On a constant scalar, whose value becomes the default; or on a local pointer parameter, for its length. */
#define spvx_spec_id(id) SPVX_ANNOTATE_(spvx.spec_id(id))

/* On an entry point. A function with an execution model is one, even without `kernel`. */
#define spvx_workgroup_size(x, y, z) SPVX_ANNOTATE_(spvx.workgroup_size(x, y, z))
#define spvx_execution_model(model) SPVX_ANNOTATE_(spvx.execution_model(model))
#define spvx_execution_mode(...) SPVX_ANNOTATE_(spvx.execution_mode(__VA_ARGS__))
#define spvx_vertex spvx_execution_model(0)
#define spvx_fragment spvx_execution_model(4)

/* On a variable, or on a parameter of an entry point. A pointer parameter points to the variable. */
#define spvx_storage_class(class) SPVX_ANNOTATE_(spvx.storage_class(class))
#define spvx_location(location) SPVX_ANNOTATE_(spvx.location(location))
#define spvx_decorate(...) SPVX_ANNOTATE_(spvx.decorate(__VA_ARGS__))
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
#define spvx_instruction(opcode) SPVX_ANNOTATE_(spvx.instruction(opcode))
#define spvx_extended_instruction(set, number) SPVX_ANNOTATE_(spvx.instruction(set, number))
#define spvx_literal SPVX_ANNOTATE_(spvx.literal())

/* Declares the opaque type `name`: spvx_type(name, requirements, opcode, operands...). `requirements` may be empty. */
#define spvx_type(name, requirements, ...) \
    typedef struct SPVX_ANNOTATE_(spvx.type(__VA_ARGS__)) requirements name { int opaque_; } name

/* Beside any of the above: what the module must declare once it uses the declaration. */
#define spvx_extension(name) SPVX_ANNOTATE_(spvx.extension(name))
#define spvx_capability(capability) SPVX_ANNOTATE_(spvx.capability(capability))

#endif
