//! Writes generated files, or checks that the committed ones are current.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

pub fn store(path: &Path, text: &str, check_only: bool) -> Result<()> {
    if check_only {
        let committed = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(committed == text, "{} is out of date; run the same command without --check", path.display());
        return Ok(());
    }
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
