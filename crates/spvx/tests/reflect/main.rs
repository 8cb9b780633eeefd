//! Tests of constant evaluation and reflection.

mod blocks;
mod descriptors;
mod emit;
mod evaluate;
mod interface;
mod pipeline;
mod robustness;
mod shaders;
mod usage;
