//! `spvx reflect`, as a user or a script meets it. `SNAPSHOTS=overwrite` renews the expected output.

use serde_json::{Value, json};
use snapbox::cmd::Command;
use snapbox::file;

/// A fragment stage whose input has this many components, and whose entry point's name would clear a terminal.
fn fragment(lanes: u32) -> String {
    format!(
        "OpCapability Shader  OpEntryPoint Fragment %main \"a\u{1b}[2J\u{9b}\u{202e}\" %in  OpDecorate %in Location 0
        %float = OpTypeFloat 32  %vector = OpTypeVector %float {lanes}  %p = OpTypePointer Input %vector  %in = OpVariable %p Input"
    )
}

fn reflect(arguments: &str) -> Command {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reflect");
    Command::new(env!("CARGO_BIN_EXE_spvx")).current_dir(folder).arg("reflect").args(arguments.split(' '))
}

fn json_of(command: Command) -> Value {
    serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap()
}

/// Asserts that `found` has all that `expected` has.
fn assert_holds(found: &Value, expected: &Value) {
    match (found, expected) {
        (Value::Object(found), Value::Object(keys)) => {
            keys.iter().for_each(|(key, value)| assert_holds(&found[key], value))
        }
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => {
            found.iter().zip(items).for_each(|(found, item)| assert_holds(found, item));
        }
        _ => assert_eq!(found, expected),
    }
}

#[test]
fn tables() {
    reflect("vertex.spvasm --spec 0=2").assert().success().stdout_eq(file!["vertex.txt"].raw());
}

#[test]
fn host_structures() {
    reflect("vertex.spvasm --emit c").assert().success().stdout_eq(file!["vertex.h"].raw());
    let rust = reflect("vertex.spvasm --emit rust --derive bytemuck::Pod").assert().success();
    assert!(
        String::from_utf8_lossy(&rust.get_output().stdout).contains("PartialEq, bytemuck::Pod)]\npub struct Light {")
    );
}

#[test]
fn the_keys_that_scripts_rely_on() {
    let members = json!([{"name": "ambient", "offset": 0, "size": 12}, {"name": "all", "offset": 16, "size": 0}]);
    let expected = json!({
        "bindings": [{"set": 0, "binding": 1, "name": "lights", "descriptor_type": "storage_buffer", "count": 9,
                      "block": {"size": 16, "runtime_stride": 32, "members": members}}],
        "spec_constants": [{"id": 0, "name": "COUNT", "default": 4, "value": 9}],
        "entry_points": [{"name": "main", "stage": "vertex", "workgroup_size": null,
                          "inputs": [{"name": "position", "location": 0, "format": "R32G32B32_SFLOAT"}], "outputs": [{"name": "color"}],
                          "bindings": [{"set": 0, "binding": 1, "access": ["read"], "used_members": [{"name": "all.tint", "path": [1, 1]}]}],
                          "push_constants": {"offset": 16, "size": 48, "members": [{"name": "turn", "offset": 16, "size": 48}]}}],
        "findings": [],
    });
    assert_holds(&json_of(reflect("--json --spec 0=9 vertex.spvasm")), &expected);
}

#[test]
fn several_files_are_one_pipeline() {
    let expected = json!({
        "modules": [{"file": "-"}, {"file": "vertex.spvasm"}],
        "sets": [{"set": 0, "bindings": [{"binding": 1, "count": 4, "stages": ["vertex"]}]}],
        "push_constant_ranges": [{"stages": ["vertex"], "offset": 16, "size": 48}],
        "requirements": {"vulkan": "1.3"},
        "findings": [],
    });
    assert_holds(&json_of(reflect("--json - vertex.spvasm").stdin(fragment(3))), &expected);
    let message = "error: vertex.spvasm and <stdin>: location 0: the fragment stage takes vec4<f32>, \
        but the output is vec3<f32> `color` in the vertex stage\n";
    reflect("- vertex.spvasm").stdin(fragment(4)).assert().code(1).stderr_eq(message);
    reflect("- vertex.spvasm --entry main").stdin(fragment(4)).assert().success();
}

#[test]
fn names_stay_text() {
    for arguments in ["-", "--json -", "--pipeline -"] {
        let output = reflect(arguments).stdin(fragment(3)).assert().success().get_output().stdout.clone();
        assert!(!String::from_utf8(output).unwrap().contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{arguments}");
    }
    assert_eq!(json_of(reflect("--json -").stdin(fragment(3)))["entry_points"][0]["name"], "a\u{1b}[2J\u{9b}\u{202e}");
}

#[test]
fn faults_name_their_cause() {
    let cases = [
        ("vertex.spvasm --spec 7=1", 2, "error: there is no specialization constant 7; found: 0 COUNT\n"),
        (
            "vertex.spvasm --spec 0=1.5",
            2,
            "error: vertex.spvasm: specialization constant 0 has the type i32, which cannot take `1.5`\n",
        ),
        ("vertex.spvasm --entry mian", 2, "error: there is no entry point `mian`; found: main\n"),
        ("missing.spv", 2, "error: cannot read missing.spv: [..]\n"),
        ("-", 1, "error: <stdin>: the input is empty[..]\n"),
    ];
    for (arguments, status, message) in cases {
        reflect(arguments).stdin("").assert().code(status).stdout_eq("").stderr_eq(message);
    }
}
