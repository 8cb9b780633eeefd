//! Finds, and on first use installs, the outside packages that the tasks need.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// Where the outside packages are kept.
pub fn folder() -> PathBuf {
    std::env::var_os("SPVX_TOOLS").map_or_else(|| workspace().join("target/tools"), PathBuf::from)
}

/// The prefix that holds a conda-forge package. Each has its own, as their pins clash.
pub fn install(package: &str) -> Result<PathBuf> {
    let prefix = folder().join(package.replace('=', "-"));
    let done = prefix.join("installed");
    if !done.exists() {
        eprintln!("installing {package} into {}", prefix.display());
        let status = Command::new("micromamba")
            .args(["create", "--yes", "--channel", "conda-forge", "--prefix"])
            .args([prefix.as_os_str(), package.as_ref()])
            .stdout(Stdio::null())
            .status()
            .context("cannot run micromamba, which installs the outside packages")?;
        ensure!(status.success(), "micromamba could not install {package}");
        std::fs::write(done, "")?;
    }
    Ok(prefix)
}

/// The prefix of the reference: `SPIRV_TOOLS_PREFIX`, or else the pinned release.
pub fn reference() -> Result<PathBuf> {
    std::env::var_os("SPIRV_TOOLS_PREFIX").map_or_else(|| install("spirv-tools=2026.4"), |prefix| Ok(prefix.into()))
}

/// Builds a package as users do, and gives the folder of the result.
pub fn release_build(package: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", package]).current_dir(workspace());
    ensure!(cargo.status()?.success(), "cannot build {package}");
    Ok(workspace().join("target/release"))
}
