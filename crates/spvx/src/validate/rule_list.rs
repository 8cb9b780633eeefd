// Every rule: its variant, name, reach and VUIDs, what it demands, and how to mend a breach.

rules! {
    // The file and its words
    Framing "framing" Shape []
        "A module is a 20-byte header and then whole instructions, each with a word count of at least 1."
        "Pass the compiled module, copied in binary mode and to its end.";
    Header "header" Shape []
        "The header names a version of SPIR-V from 1.0 to 1.6."
        "Write the version as 0x00010x00, where x is the minor version.";
    ToolLimit "tool-limit" Shape []
        "The module stays within the limits of spvx itself."
        "Flatten the nested structures, or apply fewer decorations through groups.";
    UniversalLimit "universal-limit" Local []
        "Counts and depths stay within the universal limits (specification, 2.17)."
        "Shrink the module, or raise the limit with its --max flag if the consumer allows more.";
    UnknownOpcode "unknown-opcode" Shape []
        "Every opcode is in the grammar."
        "If the opcode is newer than spvx, load its grammar with --grammar. Otherwise a word count before it is wrong.";
    UnknownValue "unknown-value" Shape []
        "Every enumerant, mask bit and extended instruction is in the grammar."
        "If the value is newer than spvx, load its grammar with --grammar. Otherwise check the order of the operands.";
    UnknownSet "unknown-set" Shape []
        "An import names a known extended instruction set in a known revision, or one that starts with \"NonSemantic.\"."
        "Correct the name, or load the set's grammar with --grammar.";
    WordCount "word-count" Shape []
        "An instruction has exactly the words that its operands take."
        "Add or remove operands. Enumerants and mask bits bring operands of their own.";
    UnterminatedString "unterminated-string" Shape []
        "A string ends with a nul byte within its instruction."
        "Add a word of zeros when the string's length is a multiple of four.";
    OperandContext "operand-context" Shape []
        "A constant's type, a switch's selector and an extended instruction's set are declared before it, as what they must be."
        "Declare an integer or float type, an integer value or an import first, and refer to that.";
    LiteralExtension "literal-extension" Local []
        "The unused high bits of a narrow literal repeat the sign of a signed integer, and are otherwise zero."
        "Extend the value to the whole word.";

    // Versions, capabilities and environments
    TargetVersion "target-version" Local []
        "The target takes the module's version of SPIR-V."
        "Compile for an older version, or validate with a newer --target-env.";
    Version "version" Local []
        "Each instruction, enumerant and extension exists in the module's version."
        "Raise the version in the header, or use what the module's version has.";
    Extension "extension" Local []
        "What an extension brings is used only with that extension declared."
        "Add the OpExtension, or raise the version to one that has the feature in its core.";
    Capability "capability" Local [7651, 7652]
        "Each instruction and enumerant is enabled by a declared capability."
        "Add the OpCapability that the finding names, and enable the matching feature on the device.";
    TypeCapability "type-capability" Local []
        "Types of unusual width or length, and operations on them, are enabled by a declared capability."
        "Add the OpCapability that the finding names, or use 32-bit types.";
    CapabilityEnvironment "capability-environment" Local []
        "The target has each declared capability, in its core or through a declared extension."
        "Declare the extension that brings the capability, choose a newer target, or remove the capability.";
    StorageClassEnvironment "storage-class-environment" Local [4643, 11417]
        "The target has each storage class that a pointer names."
        "Use one of the target's storage classes, such as StorageBuffer for CrossWorkgroup.";
    MemoryModel "memory-model" Local [4635]
        "The addressing and memory models suit the target and the capabilities."
        "Use Logical or PhysicalStorageBuffer64 addressing for Vulkan, and physical addressing with the OpenCL model for OpenCL.";

    // The order of instructions, and ids
    MissingInstruction "missing-instruction" Local []
        "A module has a memory model, and an entry point unless it is a library."
        "Add the instruction that the finding names.";
    SectionOrder "section-order" Place []
        "Instructions come in the order of the logical layout (specification, 2.4)."
        "Emit capabilities, extensions, imports, memory model, entry points, modes, debug, decorations, declarations, functions.";
    FunctionLayout "function-layout" Place []
        "A function is its parameters and then blocks, each from an OpLabel to one terminator."
        "Start a new block after each branch or return, and end every block and function.";
    GraphLayout "graph-layout" Place []
        "Graphs follow all functions. Each has its inputs, its operations, at least one output, and its end."
        "Reorder the graph's instructions.";
    PhiPlacement "phi-placement" Place []
        "Phis come first in their block, which is not a function's first."
        "Move the OpPhi to directly after the OpLabel.";
    VariablePlacement "variable-placement" Place []
        "A function's variables are the first instructions of its first block."
        "Move the OpVariable there, and store its first value where it stood.";
    MergePlacement "merge-placement" Place []
        "A merge instruction comes directly before its block's branch."
        "Move it there. OpSelectionMerge takes a conditional branch or a switch; OpLoopMerge a plain or conditional branch.";
    IdBound "id-bound" Local []
        "Every id is above 0 and below the header's bound."
        "Set the bound to the highest id plus one.";
    IdRedefined "id-redefined" Shape []
        "An id is defined once."
        "Give the second result a fresh id.";
    IdUndefined "id-undefined" Shape []
        "Every id that is used is defined."
        "Restore the definition, or remove its uses, names and decorations along with it.";
    IdOrder "id-order" Shape []
        "An id is defined before it is used, but for labels, functions, phi values and announced pointers."
        "Move the definition up. A type that refers to itself needs OpTypeForwardPointer.";
    IdKind "id-kind" Shape []
        "Types, labels, functions and decoration groups stand only where an instruction takes one."
        "Refer to a value there. Check the order of the operands.";
    ForwardReferences "forward-references" Local []
        "OpExtInstWithForwardRefsKHR is used exactly when a non-semantic instruction refers ahead."
        "Use OpExtInst otherwise.";

    // Operands
    ResultType "result-type" Result []
        "The result type is the one that the instruction gives."
        "Use the type that the finding names, and convert the result afterwards if needed.";
    OperandType "operand-type" Result []
        "Each operand has the type that the instruction takes. SPIR-V converts nothing by itself."
        "Convert, bitcast or splat the operand first, or use the opcode for its type.";
    OperandKind "operand-kind" Result []
        "Each operand comes from the sort of instruction that is asked for, such as a label, a string or a variable."
        "Refer to an id of that sort.";
    ConstantOperand "constant-operand" Result [4664, 9931, 9932]
        "Some operands are constants."
        "Pass a constant, or choose between constants with a branch.";
    SmallTypeUse "small-type-use" Local []
        "With only a storage capability, 8- and 16-bit values are loaded, stored, copied and converted in width, and nothing else."
        "Widen each value after loading it, or declare Int8, Int16 or Float16.";
    PartCount "part-count" Result []
        "A composite is given exactly as many parts as its type has."
        "Add or remove constituents, or change the type.";
    CompositeIndex "composite-index" Result []
        "A literal index selects a part that exists."
        "Count from 0, and stop at a scalar.";
    MatrixShape "matrix-shape" Result []
        "The rows and columns of matrices, and the scope and use of cooperative ones, fit the operation."
        "Transpose or swap the operands. A matrix type counts columns, and its column type rows.";
    DotProduct "dot-product" Result []
        "An integer dot product has a wide enough result, and states how scalars are packed."
        "Widen the result, or add PackedVectorFormat4x8Bit.";
    BitWidth "bit-width" Local [10824]
        "In Vulkan, bit fields, bit counts and bit reversal work on 32-bit integers."
        "Convert to 32 bits, or enable maintenance9 and pass --allow-vulkan-32-bit-bitwise.";
    BitcastWidth "bitcast-width" Result []
        "A bitcast keeps the number of bits."
        "Convert the width in a step of its own.";
    IdleConversion "idle-conversion" Result []
        "A width conversion changes the width."
        "Use OpBitcast to change signedness, and nothing where the types are equal.";
    RoundingMode "rounding-mode" Local [4675]
        "FPRoundingMode is on a conversion of floats; in a shader, one that is only stored as 16 bits."
        "Remove the decoration, or store the result directly.";
    FastMath "fast-math" Local []
        "Fast-math flags are consistent with each other and with FPFastMathDefault."
        "Spell the flags out in place of Fast and NoContraction, and give AllowTransform its companions.";
    Callback "callback" Result []
        "A function that a cooperative matrix instruction calls has the signature that it is called with."
        "Change the function's type to the one that the finding describes.";

    // Types and variables
    TypePart "type-part" Declaration []
        "The parts of a type are types of the right sort: scalars in vectors, float vectors in matrices, and never void."
        "Use an array or a structure for other parts.";
    TypeOperand "type-operand" Declaration [12295]
        "The widths, lengths and other parameters of a type are within their ranges."
        "Use a value that the finding lists.";
    TypeRepeated "type-repeated" Declaration []
        "A type that is not an array, structure or pointer is declared once."
        "Reuse the first declaration.";
    ForwardPointer "forward-pointer" Local [4711]
        "A forward pointer points to a structure, in the storage class that it announces."
        "Make both declarations agree. In Vulkan, use PhysicalStorageBuffer.";
    RuntimeArray "runtime-array" Local [4680]
        "In Vulkan a runtime array is the last member of a buffer's block, or an array of descriptors."
        "Give the array a length, or move it to the end of a storage buffer.";
    OpaqueMember "opaque-member" Local [4667, 11482]
        "In Vulkan a structure holds no images, samplers or other opaque types."
        "Make each a variable of its own. For DXC's output, run its legalization first.";
    VariableStorage "variable-storage" Result []
        "A variable is in the storage class of its type, which is Function exactly within functions."
        "Make the two classes agree, or move the variable.";
    VariableType "variable-type" Local [4655, 6807, 6808, 7290, 8724, 10370, 10693, 10694, 10823, 11167, 11347, 12294, 12297]
        "A variable holds a type that its storage class can hold."
        "Wrap buffer data in a structure, store booleans as integers, and keep opaque types in UniformConstant.";
    Initializer "initializer" Local [4651, 4734]
        "An initializer is a constant or a global variable, on a variable that may have one."
        "Store the value at the start of the entry point.";
    PointerInVariable "pointer-in-variable" Local []
        "Under logical addressing only a private variable holds a pointer, and only a variable one."
        "Store an index, or declare a variable pointers capability.";

    // Memory
    PointerStorage "pointer-storage" Result [7650, 8973]
        "A pointer points into a storage class that the instruction works on."
        "Use a pointer type of the class that the finding names.";
    Addressing "addressing" Local [4710]
        "Addresses exist only under physical addressing, and have its width."
        "Use the addressing model PhysicalStorageBuffer64 and 64-bit integers.";
    LogicalPointer "logical-pointer" Local []
        "A logical pointer is not selected, returned, stored or converted, unless it may be variable (specification, 2.16.1)."
        "Select the index or the loaded value, inline the function, or declare a variable pointers capability.";
    VariablePointer "variable-pointer" Local []
        "A variable pointer does not point to a matrix, into one or to an array of blocks, and stays in one buffer without VariablePointers."
        "Select the indexes, and make the pointer afterwards.";
    PointerArgument "pointer-argument" Local []
        "Under logical addressing a pointer argument is a whole variable of a storage class that can be passed."
        "Copy the part into a local variable and back, or inline the call.";
    ChainIndex "chain-index" Result []
        "Each index of an access chain goes into a composite; one into a structure is a constant in range."
        "Use an OpConstant for each member, and stop at a scalar.";
    BlockArrayAccess "block-array-access" Local []
        "An array of blocks is an array of descriptors: it is indexed, never stepped through or reinterpreted."
        "Index the variable with OpAccessChain.";
    ArrayLength "array-length" Result [11805]
        "An array length is asked of the last member of a buffer's structure, which is a runtime array."
        "Pass the pointer to the structure and the index of that member.";
    StoreType "store-type" Result []
        "A stored object has exactly the type that the pointer points to."
        "Convert it, or for structures that differ only in layout use OpCopyLogical.";
    AccessedType "accessed-type" Local [6924]
        "What is loaded, stored or copied has a size; in Vulkan, no descriptor is stored."
        "Access the elements one by one, and pass descriptors by pointer.";
    ReadOnly "read-only" Local [6925]
        "Inputs, uniform blocks and push constants are not written."
        "Copy the value into a local variable, or use a storage buffer.";
    Alignment "alignment" Local [4708, 6314]
        "An access through a buffer address states an alignment: a power of two, at least that of its largest scalar."
        "Add the memory operand Aligned.";
    MemoryOperand "memory-operand" Local []
        "The memory operands suit the direction of the access, its storage class, and each other."
        "Make writes available and reads visible, both with NonPrivatePointer.";
    CopySize "copy-size" Local [11165]
        "The size of a copy is positive, and a multiple of the smallest unit that the module may access."
        "Round the size, or declare an 8- or 16-bit storage capability.";
    DescriptorHeap "descriptor-heap" Local [11336, 11337, 11339]
        "A descriptor without a binding comes from the heap of its kind."
        "Derive the pointer from the SamplerHeapEXT or ResourceHeapEXT variable.";
    AtomicStorage "atomic-storage" Local [4686]
        "An atomic works on memory that invocations share."
        "Use a plain load and store on private memory.";
    Scope "scope" Local []
        "A scope is one of the specification's, and one that the instruction has."
        "Pass a constant with the value of a Scope, usually 3 for Subgroup.";
    ScopeEnvironment "scope-environment" Local [4636, 4638, 4642, 4652, 7951, 12243, 13553]
        "The target has the scope for this use."
        "In Vulkan, execute at Workgroup or Subgroup, and order memory at Device or below.";
    MemorySemantics "memory-semantics" Local [4641, 10865, 10866, 10867, 10868, 10869, 10870, 10871, 10872, 10873, 10875, 10876, 10877, 10878, 10879, 13551, 13556, 13557]
        "Memory semantics have one order that suits the instruction, and in Vulkan a kind of memory exactly when they are not relaxed."
        "Use 0 for a relaxed atomic, or an order together with the kinds of memory that it covers.";
    GroupOperation "group-operation" Local [4685]
        "A group operation is one that the instruction has, with the cluster size or partition that it needs."
        "Add the last operand, a power of two for a cluster, or use Reduce.";

    // Images
    ImageType "image-type" Declaration [4656, 4657, 4965, 6214, 9638]
        "The operands of an image type are in range, and fit each other and the target."
        "Change the operand that the finding marks.";
    ImageKind "image-kind" Result [4657, 4659, 4658, 4777, 6671, 10697, 11416]
        "The image has a dimension, sampling and format that the instruction works on."
        "Sample sampled images, read and write storage images, and fetch from multisampled ones.";
    TexelType "texel-type" Result [4780, 4965]
        "A texel has the components and the signedness of its image."
        "Access the image in its own type, and convert afterwards.";
    ImageCoordinate "image-coordinate" Result [4660]
        "Coordinates, offsets, gradients and sizes have as many components as the image needs."
        "Count one for each dimension, one for the layer, and one for a projection.";
    ImageOperand "image-operand" Result []
        "Each image operand suits the instruction and the image."
        "Use Bias with implicit and Lod or Grad with explicit sampling, and Sample exactly with multisampled images.";
    ImageOperandEnvironment "image-operand-environment" Local [10213]
        "The target has the image operand for this instruction."
        "Use ConstOffset, or add the offset to the coordinates.";
    SampledImageUse "sampled-image-use" Local []
        "The result of OpSampledImage is used in its own block, by an instruction that samples."
        "Repeat the OpSampledImage next to each use.";
    ImageProcessing "image-processing" Local []
        "The textures of QCOM image processing are decorated for it, and serve nothing else."
        "Add the decoration, and bind the image again for plain sampling.";

    // Functions and control flow
    ParameterCount "parameter-count" Result []
        "A function has, and a call gives, the parameters of the function's type."
        "Add or remove parameters or arguments.";
    ReturnType "return-type" Result []
        "A function returns a value of its return type, or nothing if that is void."
        "Use OpReturnValue with that type, or OpReturn.";
    Linkage "linkage" Local []
        "A function is imported exactly when it has no body. Imports have no initializer, and entry points no linkage."
        "Add the body or the LinkageAttributes, or link the module first.";
    Recursion "recursion" Local [4634]
        "In Vulkan no entry point reaches a function that calls itself."
        "Turn the recursion into a loop.";
    BranchOperands "branch-operands" Local []
        "A conditional branch has two weights or none, and from SPIR-V 1.6 on two different targets."
        "Use OpBranch where both targets are one.";
    BranchTarget "branch-target" Place []
        "Branches, merges and phis name blocks of their own function."
        "Call the other function.";
    EntryBlock "entry-block" Place []
        "The first block of a function is not a target."
        "Add a first block that only branches to the loop.";
    BlockOrder "block-order" Place []
        "Each block comes after the blocks that dominate it."
        "Emit the blocks in reverse post-order.";
    Dominance "dominance" Local []
        "A value is defined on every path to each of its uses, within one function."
        "Merge it with OpPhi, or pass it through a variable.";
    PhiParents "phi-parents" Local []
        "A phi has one value for each block that branches to its own."
        "Update the phis whenever an edge is added, removed or split.";
    LoopControl "loop-control" Local []
        "Loop controls do not contradict each other."
        "Remove one of the two.";
    MergeBlock "merge-block" Place []
        "Each header has a merge block of its own, which it dominates."
        "Give the inner construct a new merge block that branches to the shared one.";
    BackEdge "back-edge" Place []
        "Only a loop header is branched back to, and by exactly one block."
        "Add OpLoopMerge, and lead every way back through the continue target.";
    ContinueConstruct "continue-construct" Place []
        "A continue construct is entered from its loop, at its target, and left only from the block that branches back."
        "Move returns and breaks from the continue construct into the loop's body.";
    ConstructEntry "construct-entry" Place []
        "A construct is entered only at its header."
        "Duplicate the shared code, or guard it with a flag after the merge block.";
    ConstructExit "construct-exit" Place []
        "A construct is left only to its merge block, or by a break or continue of the innermost loop or switch."
        "Set a flag, leave one construct at a time, and test the flag after each.";
    SwitchCase "switch-case" Place []
        "A case is reached only through its switch, and falls into at most the one that is listed next."
        "Reorder the cases, or duplicate the shared code.";
    UnstructuredSelection "unstructured-selection" Place []
        "In a shader, a branch that opens two new paths has an OpSelectionMerge."
        "Name the block where the paths meet again.";

    // Decorations and layout
    DecorationForm "decoration-form" Local []
        "A decoration is applied with OpDecorateId exactly when it takes ids."
        "Use the other instruction.";
    DecorationTarget "decoration-target" Local []
        "Each decoration is on the sort of thing that it is for."
        "Move it to what the finding names.";
    DecorationStorage "decoration-storage" Local [4670, 4677, 6491, 6672, 6678, 6777, 10696]
        "Each decoration is on a variable of a storage class that it is for."
        "Remove it, or change the storage class.";
    DecorationEnvironment "decoration-environment" Local [4669]
        "The target and the memory model have the decoration."
        "State offsets in place of GLSLShared and GLSLPacked, and memory operands in place of Coherent and Volatile.";
    DecorationRepeated "decoration-repeated" Local []
        "An id or member has each decoration once."
        "Remove the second.";
    DecorationConflict "decoration-conflict" Local []
        "An id or member does not have two decorations that exclude each other."
        "Remove one of the two.";
    MemberIndex "member-index" Local []
        "A member that is named or decorated exists."
        "Count members from 0.";
    BlockMissing "block-missing" Local [4919, 6675, 6676, 10684] "The structure of a buffer, or of built-ins, is decorated as a block."
        "Decorate it Block. BufferBlock is only for Uniform variables before SPIR-V 1.4.";
    BlockNested "block-nested" Local []
        "A block holds no other block."
        "Use a copy of the inner structure without the decoration.";
    BlockArrayStride "block-array-stride" Local []
        "An array of blocks has no ArrayStride."
        "Remove the decoration: each element is a buffer of its own.";
    WorkgroupBlock "workgroup-block" Local []
        "If one Workgroup variable of an entry point is a block, all are, and several are Aliased."
        "Put all shared data into one block.";
    DescriptorBinding "descriptor-binding" Local [6677, 10695]
        "A descriptor that an entry point uses has a DescriptorSet and a Binding."
        "Add both decorations.";
    LayoutMissing "layout-missing" Local []
        "In a buffer each member has an Offset, each array an ArrayStride, and each matrix a MatrixStride and an order."
        "Add the decoration that the finding names.";
    LayoutForbidden "layout-forbidden" Local [4716, 10684, 12509]
        "In Vulkan, memory without an explicit layout holds no type with layout decorations."
        "Declare a second type without them, and convert with OpCopyLogical.";
    LayoutAlignment "layout-alignment" Local [11476, 11477, 11478, 11479, 11480]
        "Each member's offset is a multiple of its alignment."
        "Pad or reorder the members, or enable a looser layout and pass its flag.";
    LayoutOverlap "layout-overlap" Local []
        "No member lies within another, or within the padding after an array or structure."
        "Move the member past the end that the finding gives.";
    LayoutStraddle "layout-straddle" Local []
        "A vector of up to 16 bytes does not cross a 16-byte boundary, and a longer one starts at one."
        "Pad or reorder the members, or enable scalarBlockLayout and pass --scalar-block-layout.";
    LayoutStride "layout-stride" Local []
        "A stride is a multiple of the alignment, and at least the size of an element."
        "Raise the stride. Under std140 it is a multiple of 16.";

    // Entry points and their interfaces
    EntrySignature "entry-signature" Local [4633]
        "An entry point returns void, and that of a shader takes no parameters."
        "Pass data through Input and Output variables.";
    EntryName "entry-name" Local []
        "Entry points of one stage have different names."
        "Rename one, as with `spvx edit --rename-entry`.";
    EntryCalled "entry-called" Local []
        "An entry point is not called."
        "Move its body into a function that both call.";
    EntryStage "entry-stage" Local [7102, 10686]
        "The stages of a module suit each other and its capabilities."
        "Split the module by stage.";
    Stage "stage" Local [4637, 4640, 4644, 4645, 4682, 4698, 4699, 4701, 4703, 4704, 4705, 7107, 7119, 7320, 7321, 8720, 9565, 13552]
        "An entry point reaches only instructions, scopes and storage classes that its stage and modes have."
        "Keep the function out of this stage's calls, or add the mode that the finding names. Outside fragment shaders, sample with an explicit level.";
    ModeTarget "mode-target" Local []
        "An execution mode is for an entry point."
        "Name the function of an OpEntryPoint.";
    ModeForm "mode-form" Local []
        "A mode is declared with OpExecutionModeId exactly when it takes ids."
        "Use the other instruction.";
    ModeStage "mode-stage" Local [10687, 10688]
        "Each execution mode is for the stage of its entry point."
        "Remove the mode, or correct the stage.";
    ModeEnvironment "mode-environment" Local [4653, 4654]
        "The target has the execution mode."
        "For Vulkan use OriginUpperLeft, and LocalSize before version 1.3.";
    ModeOperand "mode-operand" Local [7330, 7331]
        "The operands of an execution mode are within their ranges."
        "Use a value that the finding allows.";
    ModeRepeated "mode-repeated" Local []
        "An entry point has each execution mode once."
        "Remove the second.";
    ModeMissing "mode-missing" Local [4216, 10685]
        "An entry point has the execution modes that its stage and its built-ins need."
        "Add one of those that the finding lists.";
    ModeConflict "mode-conflict" Local [10692]
        "An entry point does not have two execution modes that exclude each other."
        "Remove one of the two.";
    WorkgroupSize "workgroup-size" Local [10151, 10152]
        "A workgroup is not empty, and divides into quads where it takes derivatives."
        "Make each dimension at least 1; for derivatives, even or a multiple of four.";
    InterfaceEntry "interface-entry" Local []
        "An interface lists global variables, each once; before SPIR-V 1.4 only inputs and outputs."
        "Remove the entry.";
    InterfaceMissing "interface-missing" Local []
        "An interface lists each global variable that its entry point uses; before SPIR-V 1.4, each input and output."
        "Add the variable to the OpEntryPoint.";
    InterfaceSingle "interface-single" Local [4700, 4702, 4706, 6673, 6674]
        "An entry point has one push constant block, incoming payload, hit attribute and task payload at most."
        "Merge the variables into one structure.";
    InterfaceDecoration "interface-decoration" Local [4336, 4744, 6201, 6202, 6777, 6778, 10880]
        "Interpolation and blending decorations suit the stage and direction, and integer fragment inputs are Flat."
        "Add Flat, or remove the decoration from vertex inputs and fragment outputs.";
    LocationMissing "location-missing" Local [4916, 4917, 4919, 8723]
        "Each input and output that is no built-in has a Location, on the variable or on every member of its block."
        "Add the decoration.";
    LocationRepeated "location-repeated" Local [4915, 4918] "A Location is on a variable or on its members, not on both, and never on a built-in."
        "Remove one of them.";
    LocationConflict "location-conflict" Local [8721, 8722, 8723]
        "No two inputs, and no two outputs, take the same component of a location."
        "Move one. Arrays, matrices and vectors of three or four doubles take several locations.";
    LocationType "location-type" Local [9557]
        "Inputs and outputs hold only numbers."
        "Pass a boolean as an integer, and an address as two.";
    Component "component" Local [4920, 4921, 4922, 4923, 7703, 10583]
        "A Component is on a scalar or vector that fits in its location from there."
        "Lower the component, or use the next location.";
    MeshOutput "mesh-output" Local [7042, 7046, 7048, 7052, 7054, 7058]
        "A mesh shader's outputs are arrays that fit its execution modes, and those of primitives are PerPrimitiveEXT."
        "Size the arrays and counts by OutputVertices and OutputPrimitivesEXT, and add the decoration.";
    BuiltInType "built-in-type" Local []
        "Each built-in has the type that Vulkan gives it."
        "Use the type that the finding names.";
    BuiltInStorage "built-in-storage" Local []
        "Each built-in is an input or an output as Vulkan says for the stage."
        "Change the variable's storage class.";
    BuiltInStage "built-in-stage" Local [4273, 4333, 4405]
        "An entry point uses only the built-ins of its stage."
        "Pass the value on from a stage that has it.";
    BuiltInEnvironment "built-in-environment" Local []
        "The target has the built-in."
        "In Vulkan use VertexIndex, and subtract BaseVertex if needed.";
    BuiltInBlock "built-in-block" Local []
        "If one member of a structure is a built-in, all are, and the structure is not a member itself."
        "Move the other members to a block of their own.";
    BuiltInRepeated "built-in-repeated" Local [9658, 9659, 10591]
        "An entry point has each built-in, and a block of them, once as input and once as output."
        "Use one variable throughout.";

    // Graphs and non-semantic sets
    GraphInterface "graph-interface" Local []
        "A graph's inputs and outputs are tensors that match its type, each used once, and its names and constant ids are unique."
        "Make the entry point, inputs and outputs follow the OpTypeGraphARM.";
    DebugInfo "debug-info" Local []
        "The counts and sizes in debug information are in range, and its instructions stand where they belong."
        "Update the compiler, or remove the debug information with `spvx edit --strip non-semantic`.";
    DebugPosition "debug-position" Local []
        "Lines and columns in debug information lie within the source that the module holds."
        "Embed the source that was compiled, or allow this rule: drivers ignore it.";
    KernelReflection "kernel-reflection" Local []
        "A kernel in clspv's reflection is a compute entry point of the same name."
        "Rename both together.";
}
