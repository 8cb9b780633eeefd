//! What to run, and the buffers that go in and come out.

use bytemuck::{NoUninit, Pod};
use spvx::analysis::evaluate::{MapEntry, SpecId};
use spvx::binary::Module;
use std::collections::BTreeMap;

/// The contents of buffers, by set, binding and element.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Buffers(pub BTreeMap<(u32, u32), Vec<Vec<u8>>>);

impl Buffers {
    /// The first buffer at a set and binding. It panics if there is none.
    pub fn read<T: Pod>(&self, set: u32, binding: u32) -> Vec<T> {
        self.0[&(set, binding)][0].chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

/// One dispatch of a compute shader whose descriptors are all buffers.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub(crate) module: &'a Module<'a>,
    pub(crate) entry: Option<&'a str>,
    pub(crate) groups: [u32; 3],
    pub(crate) buffers: Buffers,
    pub(crate) push_constants: Vec<u8>,
    pub(crate) spec_entries: Vec<MapEntry>,
    pub(crate) spec_data: Vec<u8>,
}

impl<'a> Job<'a> {
    /// One workgroup of the first entry point.
    pub fn new(module: &'a Module<'a>) -> Self {
        let (buffers, groups) = (Buffers::default(), [1; 3]);
        Job { module, entry: None, groups, buffers, push_constants: vec![], spec_entries: vec![], spec_data: vec![] }
    }

    /// Runs the entry point of this name.
    pub fn entry(self, name: &'a str) -> Self {
        Job { entry: Some(name), ..self }
    }

    /// Runs this many workgroups.
    pub fn groups(self, groups: [u32; 3]) -> Self {
        Job { groups, ..self }
    }

    /// Adds a buffer. Several at one binding are the elements of an array. One that the shader does not use comes
    /// back as it went in.
    pub fn buffer<T: NoUninit>(mut self, set: u32, binding: u32, contents: &[T]) -> Self {
        self.buffers.0.entry((set, binding)).or_default().push(bytemuck::cast_slice(contents).to_vec());
        self
    }

    /// Sets the push constants, from offset zero. The part that the shader's range covers is pushed.
    pub fn push_constants<T: NoUninit>(self, contents: &[T]) -> Self {
        Job { push_constants: bytemuck::cast_slice(contents).to_vec(), ..self }
    }

    /// Has the driver specialize a constant. A boolean is a `u32`.
    pub fn specialize<T: NoUninit>(mut self, id: u32, value: T) -> Self {
        self.spec_entries.push(MapEntry { id: SpecId(id), offset: self.spec_data.len() as u32, size: size_of::<T>() });
        self.spec_data.extend(bytemuck::bytes_of(&value));
        self
    }
}
