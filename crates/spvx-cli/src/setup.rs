//! What an installation needs besides the program: the old names, completions and man pages.

use crate::failure::{Failure, Outcome};
use crate::{old_names, output, render};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[derive(clap::Args)]
pub struct OldNames {
    /// Where to make them; put it early on the PATH
    folder: PathBuf,
    /// Replace files of those names
    #[arg(long)]
    force: bool,
}

impl OldNames {
    pub fn run(self) -> Outcome {
        let program = env::current_exe().and_then(fs::canonicalize);
        let program = program.map_err(|error| Failure::usage(format!("cannot find this program: {error}")))?;
        let paths = old_names::TOOLS.map(|(name, _)| self.folder.join(name).with_extension(env::consts::EXE_EXTENSION));
        let missing: Vec<_> =
            paths.iter().filter(|path| fs::canonicalize(path).ok().as_ref() != Some(&program)).collect();
        if let Some(taken) = missing.iter().find(|path| !self.force && path.symlink_metadata().is_ok()) {
            return Err(Failure::usage(format!("{} exists; --force replaces it", render::path(taken))));
        }
        fs::create_dir_all(&self.folder).map_err(|error| Failure::io("create", &self.folder, error))?;
        missing.into_iter().try_for_each(|path| {
            let link =
                tempfile::Builder::new().prefix(".spvx-").make_in(&self.folder, |link| make_link(&program, link));
            link.and_then(|link| Ok(link.persist(path)?)).map_err(|error| Failure::io("create", path, error))
        })
    }
}

#[cfg(unix)]
fn make_link(program: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program, link)
}

/// On Windows a symbolic link takes a privilege.
#[cfg(not(unix))]
fn make_link(program: &Path, link: &Path) -> io::Result<()> {
    fs::copy(program, link).map(drop)
}

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "spvx", &mut script);
        output::write(Path::new("-"), &script)
    }
}

#[derive(clap::Args)]
pub struct Man {
    /// Where to write a page for each command. Without it, the main page goes to standard output
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self, command: clap::Command) -> Outcome {
        let Some(folder) = &self.folder else {
            let printed = clap_mangen::Man::new(command.disable_help_subcommand(true)).render(&mut io::stdout().lock());
            return printed.map_err(|error| Failure::io("write", Path::new("-"), error));
        };
        let written = fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
        written.map_err(|error| Failure::io("write", folder, error))
    }
}
