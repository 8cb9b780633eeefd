//! Generates `include/spvx.h` from the source. `SNAPSHOTS=overwrite cargo test -p spvx-capi --test header` stores it.

use cbindgen::{Builder, Config, DocumentationStyle, Language};

/// Types that callers need, although no function names them.
const UNNAMED: &[&str] = &[
    "spv_message_level_t",
    "spv_text_to_binary_options_t",
    "spv_binary_to_text_options_t",
    "spv_parsed_header_t",
    "spv_const_binary",
    "spv_position",
    "spv_context",
    "spv_const_context",
    "spv_validator_options",
    "spv_const_validator_options",
    "spvx_access",
    "spvx_strip",
    "spvx_link_option",
];

fn declarations(module: &str) -> String {
    let mut config = Config::default();
    (config.language, config.documentation_style) = (Language::C, DocumentationStyle::C99);
    (config.cpp_compat, config.no_includes, config.usize_is_size_t, config.line_length) = (true, true, true, 120);
    config.export.include = UNNAMED.iter().map(|&name| name.into()).collect();
    let source = format!("{}/src/{module}/mod.rs", env!("CARGO_MANIFEST_DIR"));
    let mut text = Vec::new();
    Builder::new().with_config(config).with_src(source).generate().unwrap().write(&mut text);
    String::from_utf8(text).unwrap().trim().to_owned()
}

#[test]
fn the_header_is_current() {
    let header = format!(
        "\
// The C interface of spvx. Generated from the Rust source by tests/header.rs; do not edit.
//
// Each function may be called from any thread. What a function returns belongs to the caller, who frees it with the
// function that is named for it. An array whose count is zero must not be read.

#ifndef SPVX_H
#define SPVX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The core of SPIRV-Tools' libspirv.h. If that header came first, its declarations stand.
#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_
#define INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_

{}

#endif  // INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_

{}

#endif  // SPVX_H
",
        declarations("libspirv"),
        declarations("extra")
    );
    snapbox::assert_data_eq!(header, snapbox::file!["../include/spvx.h"].raw());
}
