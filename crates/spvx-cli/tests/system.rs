//! What the system can do to the program: full disks, kills, closed pipes, odd paths, and caps on memory and time.

#![cfg(target_os = "linux")]

mod support;

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use support::{expect, folder};
use tempfile::TempDir;

const SOUND: &str = include_str!("../../../examples/tint.spvasm");
const PROGRAM: &str = env!("CARGO_BIN_EXE_spvx");

/// A folder with the module `large.spv`, whose listing is longer than a pipe holds.
fn with_large_module() -> TempDir {
    let strings: String = (0..9000).map(|index| format!("%s{index} = OpString \"{index}\"\n")).collect();
    let folder = folder(&[("large", &strings)]);
    expect(&folder, "as large -o large.spv", 0, &[]);
    folder
}

/// The status and the message of a call that the shell makes after `setup`.
fn after(setup: &str, folder: &TempDir, line: &str) -> (Option<i32>, String) {
    let script = format!("{setup}; exec \"$0\" {line}");
    let output = Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_file() {
    let folder = with_large_module();
    let (path, line) = (folder.path().join("large.spv"), "dis large.spv -o large.spv");
    let before = fs::read(&path).unwrap();

    // Past the cap on a file's size a write fails, as on a full disk. Unless its signal is ignored, it kills.
    let (status, message) = after("trap '' XFSZ; ulimit -f 1", &folder, line);
    assert!(status == Some(2) && message.contains("cannot write large.spv"), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "a temporary file is left");
    assert_eq!(after("ulimit -c 0; ulimit -f 1", &folder, line).0, None);
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn a_place_that_takes_no_output_is_named() {
    let folder = with_large_module();
    expect(&folder, "dis large.spv -o /dev/full", 2, &["cannot write /dev/full", "No space left"]);
    // Not even root can make a file there.
    expect(&folder, "dis large.spv -o /proc/listing", 2, &["cannot write /proc/listing"]);
    for line in ["dis large.spv", "val --json large.spv", "reflect large.spv", "cfg large.spv", "explain"] {
        let (status, message) = after("exec >/dev/full", &folder, line);
        assert!(status == Some(2) && message.contains("cannot write to standard output"), "{line}: {message}");
    }
}

#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    let folder = folder(&[("text", SOUND), ("old", "")]);
    let path = |name| folder.path().join(name);
    fs::set_permissions(path("old"), fs::Permissions::from_mode(0o640)).unwrap();
    for (link, target) in [("to-old", "old"), ("to-new", "new")] {
        symlink(target, path(link)).unwrap();
        expect(&folder, &format!("as text -o {link}"), 0, &[]);
        assert!(path(link).is_symlink());
        expect(&folder, &format!("val {target}"), 0, &[]);
    }
    assert_eq!(fs::metadata(path("old")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (folder, mut command) = (with_large_module(), Command::new(PROGRAM));
    command.args(["dis", "large.spv"]).current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_folder_is_checked_past_loops_dead_links_and_odd_names() {
    let folder = folder(&[("a.spv", SOUND), ("z.spv", SOUND)]);
    symlink(".", folder.path().join("loop")).unwrap();
    symlink("gone", folder.path().join("dead.spv")).unwrap();
    fs::write(folder.path().join(OsStr::from_bytes(b"caf\xE9\x1B[2J.spv")), "").unwrap();
    let text = expect(&folder, "val .", 2, &["./loop", "./dead.spv", "caf", "2 valid, 1 invalid, 2 not read"]);
    assert!(!text.contains('\x1B'));
    let lines = expect(&folder, "val --json .", 2, &[]);
    assert_eq!(lines.lines().flat_map(serde_json::from_str::<serde_json::Value>).count(), 5);
}

#[test]
fn paths_need_not_be_utf8() {
    let (folder, name) = (folder(&[("text", SOUND)]), OsStr::from_bytes(b"\xFF.spv"));
    let run = |command: &mut Command| assert!(command.current_dir(&folder).output().unwrap().status.success());
    run(Command::new(PROGRAM).args(["as", "text", "-o"]).arg(name));
    for command in ["val", "dis", "reflect", "cfg"] {
        run(Command::new(PROGRAM).arg(command).arg(name));
    }
}

#[test]
fn what_is_past_a_limit_is_refused_under_caps() {
    let folder = folder(&[]);
    let header = [0x0723_0203u32, 0x0001_0000, 0, u32::MAX, 0].map(u32::to_le_bytes).concat();
    for (name, start, size) in [("binary", &header[..], 2 << 30), ("text", b"OpNop", 5 << 30)] {
        let mut file = fs::File::create(folder.path().join(name)).unwrap();
        file.write_all(start).and_then(|()| file.set_len(size)).unwrap();
    }
    let nested: String = (1..50_000).map(|level| format!("%t{level} = OpTypeStruct %t{}\n", level - 1)).collect();
    let nested = format!(
        "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
         OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0 OpDecorate %t49999 Block
         %t0 = OpTypeInt 32 0 {nested} %p = OpTypePointer Uniform %t49999 %v = OpVariable %p Uniform"
    );
    fs::write(folder.path().join("nested"), nested).unwrap();
    fs::write(folder.path().join("bound"), header).unwrap();
    for (line, cause) in [
        ("val binary", "limit of 1073741824 bytes"),
        ("as text", "limit of 4294967295 bytes"),
        ("val bound", "id bound is 4294967295"),
        ("val --max-struct-depth 99999 nested", "512"),
        ("reflect nested", "more than 256 deep"),
    ] {
        let (status, message) = after("ulimit -v 300000; ulimit -t 60", &folder, line);
        assert!(matches!(status, Some(1 | 2)) && message.contains(cause), "{line}: {status:?} {message}");
    }
}
