//! `spvx cc` as a command: its flags, messages and exit statuses.

use std::path::Path;
use std::process::{Command, Output};

const KERNEL: &str =
    "#include \"factor.h\"\nkernel void scale(global int *values) {\n\t*values *= FACTOR + EXTRA;\n}\n";

fn spvx(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spvx"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn project(source: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("include")).unwrap();
    std::fs::write(folder.path().join("include/factor.h"), "#define FACTOR 1200").unwrap();
    std::fs::write(folder.path().join("scale.cl"), source).unwrap();
    folder
}

fn failure(output: Output) -> (Option<i32>, String) {
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
#[ignore = "needs clang"]
fn defines_and_includes_reach_clang_in_any_encoding() {
    let windows = format!("\u{FEFF}{}", KERNEL.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for source in [KERNEL.as_bytes(), windows.as_bytes(), &utf16] {
        let folder = project(source);
        let arguments = "cc -g -I include -DEXTRA=34 --target-env vulkan1.1 scale.cl -o scale.spv";
        assert_eq!(failure(spvx(folder.path(), arguments).output().unwrap()), (Some(0), String::new()));
        let text = String::from_utf8(spvx(folder.path(), "dis scale.spv").output().unwrap().stdout).unwrap();
        for part in ["Version: 1.3", "OpConstant %int 1234", "OpString \"scale.cl\"", " 3 2\n"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn faults_show_their_line_and_write_nothing() {
    let folder = project(KERNEL.as_bytes());
    let (status, text) = failure(spvx(folder.path(), "cc -Iinclude scale.cl -o scale.spv").output().unwrap());
    assert_eq!(status, Some(1));
    assert!(text.contains("undeclared identifier 'EXTRA'") && text.contains("scale.cl:3:22"), "{text}");
    assert!(text.contains("*values *= FACTOR + EXTRA;") && !folder.path().join("scale.spv").exists());

    let warned = "cc -Iinclude -DEXTRA=1/0 scale.cl -o scale.spv";
    let (status, text) = failure(spvx(folder.path(), warned).output().unwrap());
    assert!(status == Some(0) && text.starts_with("warning:") && text.contains("[-Wdivision-by-zero]"), "{text}");
    assert_eq!(spvx(folder.path(), warned).arg("-Werror").output().unwrap().status.code(), Some(1));
}

#[test]
fn without_clang_it_says_what_to_install() {
    let folder = project(KERNEL.as_bytes());
    let mut command = spvx(folder.path(), "cc scale.cl -o scale.spv");
    let (status, text) = failure(command.env("SPVX_LIBCLANG", folder.path().join("missing")).output().unwrap());
    assert!(status == Some(2) && text.contains("apt install clang-19 libclang-19-dev"), "{text}");
    assert_eq!(spvx(folder.path(), "cc --print-header").output().unwrap().stdout, spvx_cc::HEADER.as_bytes());
}
