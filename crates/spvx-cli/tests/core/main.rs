//! `spvx val`, `explain`, `as` and `dis`, as a user runs them.

#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use std::fs;
use support::{expect, folder};

const SOUND: &str = include_str!("../../../../examples/tint.spvasm");
const FAULTY: &str = include_str!("../../../../examples/faulty.spvasm");

#[test]
fn findings_are_shown_as_in_the_readme() {
    let folder = folder(&[("faulty.spvasm", FAULTY), ("tint.spvasm", SOUND)]);
    assert_eq!(expect(&folder, "val --target-env vulkan1.1 tint.spvasm", 0, &[]), "");
    let text = expect(
        &folder,
        "val --target-env vulkan1.1 faulty.spvasm",
        1,
        &["but %one has type %uint", "error[layout-straddle]"],
    );
    let layout = text[text.find("error[layout-straddle]").unwrap()..].replace("faulty", "examples/faulty");
    assert!(include_str!("../../../../README.md").contains(layout.trim_end()), "{layout}");
    expect(&folder, "val --target-env vulkan1.1 faulty.spvasm --allow operand-type --scalar-block-layout", 0, &[]);
}

#[test]
fn reflection_is_shown_as_in_the_readme() {
    let shown = include_str!("../../../../README.md").split("```text\n").nth(2).unwrap().split("```").next().unwrap();
    expect(&folder(&[("tint", SOUND)]), "reflect tint", 0, &["(padding)", shown]);
}

#[test]
fn a_folder_gives_one_line_of_json_for_each_module_in_a_stable_order() {
    let folder = folder(&[("faulty", FAULTY), ("sound", SOUND), ("d.spv", "#version 450")]);
    fs::create_dir(folder.path().join("b")).unwrap();
    for line in ["as sound -o c.spv", "as faulty -o b/a.spv", "as sound -o a.spv"] {
        expect(&folder, line, 0, &[]);
    }
    let text = expect(&folder, "val --json --jobs 4 . missing.spv", 2, &[]);
    assert_eq!(text, expect(&folder, "val --json --jobs 1 . missing.spv", 2, &[]));
    let summary = |line: Value| {
        json!([line["file"], line["valid"], line["diagnostics"][0]["rule"], line["diagnostics"][0]["instruction"]])
    };
    let lines: Vec<Value> = text.lines().map(|line| summary(serde_json::from_str(line).unwrap())).collect();
    let expected = json!([
        ["./a.spv", true, null, null],
        ["./b/a.spv", false, "operand-type", 36],
        ["./c.spv", true, null, null],
        ["./d.spv", false, "framing", null],
        ["missing.spv", false, "io", null]
    ]);
    assert_eq!(Value::from(lines), expected);
}

#[test]
fn many_files_keep_their_order() {
    let folder = folder(&[]);
    let names: Vec<_> = (0..4500).map(|index| format!("./{index:04}.spv")).collect();
    names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    for jobs in [1, 3] {
        let text = expect(&folder, &format!("val --json --jobs {jobs} ."), 1, &[]);
        let files = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["file"].take());
        assert_eq!(files.collect::<Vec<_>>(), names);
    }
}

#[test]
fn a_folder_without_modules_is_no_success() {
    expect(&folder(&[]), "val .", 2, &["holds no *.spv file"]);
}

#[test]
fn rules_and_vuids_are_explained() {
    let folder = folder(&[]);
    expect(&folder, "explain layout-straddle", 0, &["16-byte boundary", "To mend it"]);
    expect(&folder, "explain VUID-StandaloneSpirv-None-04633", 0, &["entry-signature"]);
    expect(&folder, "explain layout-stradle", 2, &["did you mean `layout-straddle`"]);
    expect(&folder, "val --allow id-undefined", 2, &["other checks rely on this rule"]);
}

#[test]
fn every_form_of_a_module_reads_alike() {
    let folder = folder(&[("text", SOUND)]);
    expect(&folder, "as text -o little", 0, &[]);
    let words: Vec<[u8; 4]> = fs::read(folder.path().join("little")).unwrap().as_chunks().0.to_vec();
    let numbers = words.iter().map(|&word| u32::from_ne_bytes(word));
    fs::write(folder.path().join("big"), numbers.clone().flat_map(u32::to_be_bytes).collect::<Vec<_>>()).unwrap();
    fs::write(folder.path().join("hex"), numbers.map(|word| format!("{word:#010x},\r\n")).collect::<String>()).unwrap();
    let listing = expect(&folder, "dis little", 0, &["%colour = OpVariable"]);
    ["big", "hex", "text"].iter().for_each(|name| assert_eq!(expect(&folder, &format!("dis {name}"), 0, &[]), listing));
}

#[test]
fn bad_input_is_named_and_leaves_the_output_alone() {
    let folder = folder(&[("out", "kept"), ("empty", ""), ("zip", "PK\x03\x04"), ("typo", "OpCapability Shadr")]);
    let header = [0x0723_0203u32, 0x0001_0000, 0, u32::MAX, 0];
    for (name, rest) in [("zero", [0, 0]), ("cut", [3 << 16 | 14, 0]), ("open", [2 << 16 | 10, 0x6161_6161])] {
        fs::write(
            folder.path().join(name),
            header.iter().chain(&rest).flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(),
        )
        .unwrap();
    }
    for (line, cause) in [
        ("dis empty", "empty"),
        ("dis zip", "zip archive"),
        ("dis zero", "at byte 20 has a word count of zero"),
        ("dis cut", "cut off in instruction 1"),
        ("dis open", "unterminated"),
        ("as typo", "typo:1:14"),
        ("as empty", "empty"),
    ] {
        expect(&folder, &format!("{line} -o out"), 1, &[cause]);
        assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"kept");
    }
    expect(&folder, "val open", 1, &["id bound is 4294967295"]);
}
