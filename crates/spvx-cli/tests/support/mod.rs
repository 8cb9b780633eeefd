//! Runs the program in a folder of its own.

use std::process::Command;
use tempfile::TempDir;

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Checks the exit status, and that the output or the message holds each of `parts`.
#[track_caller]
pub fn expect(folder: &TempDir, line: &str, status: i32, parts: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_spvx")).args(line.split(' ')).current_dir(folder).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{text}");
    parts.iter().for_each(|part| assert!(text.contains(part), "{part} is missing from\n{text}"));
    text
}
