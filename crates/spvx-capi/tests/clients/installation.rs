//! One installation for all tests, and the ways to build and run against it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

pub struct Installation {
    pub prefix: PathBuf,
}

impl Installation {
    pub fn get() -> &'static Installation {
        static INSTALLED: LazyLock<Installation> = LazyLock::new(|| {
            let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
            let prefix = temporary.join("installed");
            _ = std::fs::remove_dir_all(&prefix);
            let mut make = Command::new("make");
            make.args(["install", "PROFILE=dev"]).current_dir(source("../../../.."));
            make.env("CARGO_TARGET_DIR", temporary.parent().unwrap()).env("PREFIX", &prefix);
            run(&mut make);
            Installation { prefix }
        });
        &INSTALLED
    }

    /// A path for a test's own file.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.prefix.join(name)
    }

    /// A command whose loader finds the shared library.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("LD_LIBRARY_PATH", self.prefix.join("lib"));
        command
    }

    /// Builds a C program with `flags`, and then those from pkg-config.
    pub fn compile(&self, source: &Path, flags: &[&str]) -> PathBuf {
        let mut pkg_config = Command::new("pkg-config");
        pkg_config.args(["--cflags", "--libs", "spvx"]).env("PKG_CONFIG_PATH", self.prefix.join("lib/pkgconfig"));
        let found = String::from_utf8(run(&mut pkg_config).stdout).unwrap();
        let program = self.prefix.join(source.file_stem().unwrap());
        let mut cc = Command::new("cc");
        cc.args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-g"]).args(flags).arg(source);
        run(cc.args(found.split_whitespace()).arg("-o").arg(&program));
        program
    }
}

/// A file beside this one.
pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clients").join(name)
}

/// The prefix of SPIRV-Tools.
pub fn reference() -> PathBuf {
    std::env::var_os("SPIRV_TOOLS_PREFIX").expect("`source .ci/tools` sets SPIRV_TOOLS_PREFIX").into()
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    output
}
