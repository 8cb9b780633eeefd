//! The flags that say what a module is validated against.

use spvx::analysis::{Footprint, OpaqueLayouts};
use spvx::target::Target;
use spvx::validate::{Limits, Options, Rule};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct Flags {
    /// Whose rules apply: vulkan1.0 to vulkan1.4, spv1.0 to spv1.6, opencl1.2, opengl4.5, ...
    #[arg(long, value_name = "ENV", default_value = "spv1.6")]
    target_env: Target,
    /// Let modules break these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = allowable_rule)]
    allow: Vec<Rule>,
    /// Permit variables that hold pointers, and functions that return them
    #[arg(long)]
    relax_logical_pointer: bool,
    /// Permit a store between different structure types of the same layout
    #[arg(long)]
    relax_struct_store: bool,
    /// VK_KHR_relaxed_block_layout, which Vulkan 1.1 and later always have
    #[arg(long)]
    relax_block_layout: bool,
    /// VK_KHR_uniform_buffer_standard_layout
    #[arg(long)]
    uniform_buffer_standard_layout: bool,
    /// VK_EXT_scalar_block_layout
    #[arg(long)]
    scalar_block_layout: bool,
    /// The scalar layout for blocks in workgroup memory
    #[arg(long)]
    workgroup_scalar_block_layout: bool,
    /// Do not check the offsets and strides of blocks
    #[arg(long)]
    skip_block_layout: bool,
    /// Permit LocalSizeId before Vulkan 1.3 (maintenance4)
    #[arg(long)]
    allow_localsizeid: bool,
    /// Permit the Offset image operand beyond gathers (maintenance8)
    #[arg(long)]
    allow_offset_texture_operand: bool,
    /// Permit bit operations on integers of other than 32 bits (maintenance9)
    #[arg(long)]
    allow_vulkan_32_bit_bitwise: bool,
    /// Permit what DXC emits before it legalizes a module
    #[arg(long)]
    before_hlsl_legalization: bool,
    /// The size and alignment of buffer and acceleration structure descriptors in a heap
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = footprint)]
    buffer_descriptor_layout: Option<Footprint>,
    /// Those of image descriptors
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = footprint)]
    image_descriptor_layout: Option<Footprint>,
    /// Those of sampler descriptors
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = footprint)]
    sampler_descriptor_layout: Option<Footprint>,
    /// Those of tensor descriptors
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = footprint)]
    tensor_descriptor_layout: Option<Footprint>,

    /// The members of one structure
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().struct_members)]
    max_struct_members: u32,
    /// How deep structures nest
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().struct_depth)]
    max_struct_depth: u32,
    /// The local variables
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().local_variables)]
    max_local_variables: u32,
    /// The global variables
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().global_variables)]
    max_global_variables: u32,
    /// The cases of one switch
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().switch_branches)]
    max_switch_branches: u32,
    /// The parameters of one function
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().function_args)]
    max_function_args: u32,
    /// How deep structured control flow nests
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().control_flow_nesting_depth)]
    max_control_flow_nesting_depth: u32,
    /// The indexes of one access chain
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().access_chain_indexes)]
    max_access_chain_indexes: u32,
    /// The header's id bound
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().id_bound)]
    max_id_bound: u32,
}

impl Flags {
    pub fn into_options(self) -> Options {
        Options {
            target: self.target_env,
            allowed: self.allow,
            relax_struct_store: self.relax_struct_store,
            relax_logical_pointer: self.relax_logical_pointer,
            relax_block_layout: self.relax_block_layout,
            uniform_buffer_standard_layout: self.uniform_buffer_standard_layout,
            scalar_block_layout: self.scalar_block_layout,
            workgroup_scalar_block_layout: self.workgroup_scalar_block_layout,
            skip_block_layout: self.skip_block_layout,
            allow_local_size_id: self.allow_localsizeid,
            allow_offset_texture_operand: self.allow_offset_texture_operand,
            allow_vulkan_32_bit_bitwise: self.allow_vulkan_32_bit_bitwise,
            before_hlsl_legalization: self.before_hlsl_legalization,
            descriptors: OpaqueLayouts {
                buffer: self.buffer_descriptor_layout.unwrap_or_default(),
                image: self.image_descriptor_layout.unwrap_or_default(),
                sampler: self.sampler_descriptor_layout.unwrap_or_default(),
                tensor: self.tensor_descriptor_layout.unwrap_or_default(),
            },
            limits: Limits {
                struct_members: self.max_struct_members,
                struct_depth: self.max_struct_depth,
                local_variables: self.max_local_variables,
                global_variables: self.max_global_variables,
                switch_branches: self.max_switch_branches,
                function_args: self.max_function_args,
                control_flow_nesting_depth: self.max_control_flow_nesting_depth,
                access_chain_indexes: self.max_access_chain_indexes,
                id_bound: self.max_id_bound,
            },
        }
    }
}

fn allowable_rule(name: &str) -> Result<Rule, String> {
    let rule = crate::explain::parse_rule(name)?;
    if rule.can_be_allowed() {
        Ok(rule)
    } else {
        Err("other checks rely on this rule, and could not run past a breach".to_owned())
    }
}

fn footprint(text: &str) -> Result<Footprint, &'static str> {
    let parts =
        text.split_once(':').and_then(|(size, alignment)| Some((size.parse().ok()?, alignment.parse::<u32>().ok()?)));
    match parts {
        Some((size, alignment)) if size > 0 && alignment.is_power_of_two() => Ok(Footprint { size, alignment }),
        _ => Err("expected a size above 0 and an alignment that is a power of two, such as 16:8"),
    }
}
