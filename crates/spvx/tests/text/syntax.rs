//! What text means, and how it is printed.

use crate::{SHADER, assemble, listing};
use spvx::spirv::Version;
use spvx::target::Target;
use spvx::text::{AssembleOptions, DisassembleOptions, disassemble};

fn words(text: &str) -> Vec<u32> {
    assemble(text).words()[5..].to_vec()
}

#[test]
fn operands_become_their_words() {
    assert_eq!(words("OpStore %a %b Volatile|Aligned 4"), [5 << 16 | 62, 1, 2, 3, 4]);
    assert_eq!(words(r#"OpSourceExtension "a\"\\b""#), [3 << 16 | 4, u32::from_le_bytes(*b"a\"\\b"), 0]);
    assert_eq!(words("!0x00030011 1 %x"), [3 << 16 | 17, 1, 1]);
    assert_eq!(words("OpUnknown(9999, 3) 7 %x"), [3 << 16 | 9999, 7, 1]);
}

#[test]
fn numeric_ids_are_renumbered_unless_preserved() {
    let text = "OpStore %12345678 %123456789 OpStore %name %7 OpStore %1x %12345678";
    assert_eq!(words(text), [3 << 16 | 62, 1, 2, 3 << 16 | 62, 3, 4, 3 << 16 | 62, 5, 1]);
    let kept =
        spvx::text::assemble(text, &AssembleOptions { preserve_numeric_ids: true, ..Default::default() }).unwrap();
    assert_eq!(kept.words()[5..], [3 << 16 | 62, 12345678, 123456789, 3 << 16 | 62, 1, 7, 3 << 16 | 62, 2, 12345678]);
}

#[test]
fn the_version_comes_from_the_target_or_else_the_header_comment() {
    let version = |text: &str, target| {
        spvx::text::assemble(text, &AssembleOptions { target, ..Default::default() }).unwrap().header().version
    };
    assert_eq!(version("; Version: 1.2\nOpNop", None), Version::V1_2);
    assert_eq!(version("; Version: 1.2\nOpNop", Some(Target::Vulkan1_1)), Version::V1_3);
    assert_eq!(version("OpNop", None), Version::V1_6);
}

#[test]
fn friendly_names_are_derived_and_unique() {
    let text = r#"OpName %a "x y" OpName %b "x y" %t = OpTypeInt 16 1 %v = OpTypeVector %t 2 %a = OpUndef %v %b = OpConstant %t -3"#;
    let expected = "OpName %x_y \"x y\"\nOpName %x_y_0 \"x y\"\n%short = OpTypeInt 16 1\n%v2short = OpTypeVector %short 2\n\
                    %x_y = OpUndef %v2short\n%x_y_0 = OpConstant %short -3\n";
    assert_eq!(listing(&assemble(text)), expected);
}

#[test]
fn text_under_every_flag_assembles_to_the_same_module() {
    let module = assemble(SHADER);
    for bits in 0..64 {
        let [indent, friendly_names, nested_indent, reorder_blocks, offsets, comments] =
            std::array::from_fn(|bit| bits >> bit & 1 == 1);
        let options = DisassembleOptions {
            indent,
            friendly_names,
            nested_indent,
            reorder_blocks,
            offsets,
            comments,
            ..Default::default()
        };
        assert_eq!(assemble(disassemble(&module, &options).unwrap()).words(), module.words(), "{options:?}");
    }
}

#[test]
fn text_as_users_save_it_gives_the_same_module() {
    let text = format!("{SHADER}OpSourceExtension \"two\nlines\"\n");
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let saved = [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace("  ", "\t").into_bytes(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    saved.iter().for_each(|bytes| assert_eq!(assemble(bytes).words(), assemble(&text).words()));
}

/// Lines as a disassembler prints them take a short cut, which a tab in place of each space does not.
#[test]
fn plain_lines_mean_what_any_others_do() {
    let long = format!(" %{} ", "long_".repeat(14));
    let insertions = [
        " ",
        "\n",
        "\r\n",
        ";",
        ";a = OpNop\n",
        ",",
        "=",
        " = ",
        "\n= ",
        " %new ",
        " %99999 ",
        "%",
        "\0",
        "\x0C",
        "é",
        " !1 ",
        " OpNop ",
        "|",
        "0",
        &long,
    ];
    let plain = listing(&assemble(SHADER)).lines().filter(|line| !line.contains('"')).collect::<Vec<_>>().join("\n");
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..3000 {
        let mut text = plain.clone();
        let place = random.usize(..text.len());
        let place = text[place..].find([' ', '\n']).filter(|_| random.bool()).map_or(place, |gap| place + gap);
        text.replace_range(place..place + random.usize(..2), insertions[random.usize(..insertions.len())]);
        let [fast, general] = [text.clone(), text.replace(' ', "\t")]
            .map(|text| spvx::text::assemble(text, &Default::default()).ok().map(|module| module.into_words()));
        assert_eq!(fast, general, "{text}");
        accepted += usize::from(fast.is_some());
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn names_differ_in_any_byte_and_in_length() {
    for length in 1..80 {
        let name = "n".repeat(length);
        let text = format!("OpStore %{name} %{name}n\nOpStore %{name}m %{name}\nOpStore %m{name} %{name}m\n");
        assert_eq!(words(&text), [3 << 16 | 62, 1, 2, 3 << 16 | 62, 3, 1, 3 << 16 | 62, 4, 3], "{length}");
    }
}
