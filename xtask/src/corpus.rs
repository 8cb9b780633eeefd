//! Finds the files to compare and to time.

use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The folder of public modules beside the checkout.
pub fn root() -> PathBuf {
    crate::tools::workspace().join("../shared/corpus")
}

/// The module of Debian's `libclc-15`.
pub const LIBCLC: &str = "/usr/lib/clc/spirv64-mesa3d-.spv";

/// The files at or below `path` that pass `keep`, in a stable order.
pub fn files(path: &Path, keep: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        files.extend(Some(entry?.into_path()).filter(|path| path.is_file() && keep(path)));
    }
    ensure!(!files.is_empty(), "nothing to read in {}", path.display());
    Ok(files)
}

pub fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "spv")
}

/// The words of each module at or below `path`.
pub fn modules(path: &Path) -> Result<Vec<Vec<u32>>> {
    let words = |bytes: Vec<u8>| bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    files(path, is_module)?.iter().map(|file| Ok(words(std::fs::read(file)?))).collect()
}
