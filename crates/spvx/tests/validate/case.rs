//! Turns the short examples of `cases/` into modules.
//!
//! A case is a line `RULE [TARGET] [STAGE] [raw]:`, and indented instructions that commas or line ends separate.
//! `{faulty => sound}` gives the two versions. Unless the case is `raw`, each instruction goes to its section of a
//! small shader, or else into its `%main`. A case with an `OpEntryPoint` also states its own execution modes.

use spvx::binary::{Module, Section};
use spvx::grammar::Grammar;
use spvx::spirv::{Op, Version};
use spvx::target::Target;
use spvx::text::{AssembleOptions, assemble};
use spvx::validate::{Options, Report, validate};

const DECLARATIONS: &str = "%void = OpTypeVoid, %fn = OpTypeFunction %void, %bool = OpTypeBool
    %uint = OpTypeInt 32 0, %float = OpTypeFloat 32, %uvec2 = OpTypeVector %uint 2, %uvec3 = OpTypeVector %uint 3
    %vec2 = OpTypeVector %float 2, %vec3 = OpTypeVector %float 3, %vec4 = OpTypeVector %float 4
    %yes = OpConstantTrue %bool, %0 = OpConstant %uint 0, %1 = OpConstant %uint 1, %2 = OpConstant %uint 2
    %3 = OpConstant %uint 3, %4 = OpConstant %uint 4, %f = OpConstant %float 1
    %v2 = OpConstantNull %vec2, %v3 = OpConstantNull %vec3, %v4 = OpConstantNull %vec4, %u2 = OpConstantNull %uvec2
    %local_uint = OpTypePointer Function %uint";

pub struct Case {
    pub rule: String,
    pub target: Target,
    stage: String,
    is_raw: bool,
    body: String,
}

impl Case {
    pub fn parse(text: &str) -> Case {
        let (head, body) = text.split_once(':').expect("a case starts with its rule");
        let words: Vec<&str> = head.split(' ').collect();
        Case {
            rule: words[0].to_owned(),
            target: words.iter().find_map(|word| word.parse().ok()).unwrap_or_default(),
            stage: words.iter().find(|word| word.starts_with(char::is_uppercase)).unwrap_or(&"GLCompute").to_string(),
            is_raw: words.contains(&"raw"),
            body: body.to_owned(),
        }
    }

    pub fn all() -> Vec<Case> {
        let files = [
            include_str!("cases/structure.txt"),
            include_str!("cases/instructions.txt"),
            include_str!("cases/flow.txt"),
            include_str!("cases/interfaces.txt"),
        ];
        files.iter().flat_map(|file| file.split("\n\n")).map(Case::parse).collect()
    }

    pub fn text(&self, is_faulty: bool) -> String {
        let choose =
            |part: &str| match part.split_once('}').and_then(|(both, rest)| Some((both.split_once("=>")?, rest))) {
                Some(((faulty, sound), rest)) => format!("{}{rest}", if is_faulty { faulty } else { sound }.trim()),
                None => part.to_owned(),
            };
        let body: String = self.body.split('{').map(choose).collect();
        let lines: Vec<String> = split(&body).map(str::to_owned).collect();
        if self.is_raw { lines } else { self.complete(lines) }.join("\n")
    }

    pub fn module(&self, is_faulty: bool) -> Module<'static> {
        let (text, options) =
            (self.text(is_faulty), AssembleOptions { target: Some(self.target), ..Default::default() });
        assemble(&text, &options).unwrap_or_else(|error| panic!("{error}\n{text}"))
    }

    pub fn validate(&self, is_faulty: bool) -> Result<(), Report> {
        validate(&self.module(is_faulty), &Options::new(self.target))
    }

    fn complete(&self, own: Vec<String>) -> Vec<String> {
        let has = |op| own.iter().any(|line| op_of(line) == op);
        let mut lines: Vec<String> =
            split("OpCapability Shader").chain(split(DECLARATIONS)).map(str::to_owned).collect();
        if !has(Op::MemoryModel) {
            lines.push("OpMemoryModel Logical GLSL450".into());
        }
        if !has(Op::EntryPoint) {
            let is_listed = |line: &&String| match line.split(' ').nth(4) {
                _ if op_of(line) != Op::Variable => false,
                Some("Input" | "Output") => true,
                storage => storage != Some("Function") && self.target.spirv_version() >= Version::V1_4,
            };
            let interface: Vec<_> = own.iter().filter(is_listed).filter_map(|line| line.split(' ').next()).collect();
            lines.push(format!("OpEntryPoint {} %main \"main\" {}", self.stage, interface.join(" ")));
            lines.extend(match &*self.stage {
                "GLCompute" => Some("OpExecutionMode %main LocalSize 1 1 1".into()),
                "Fragment" => Some("OpExecutionMode %main OriginUpperLeft".into()),
                _ => None,
            });
        }
        let functions = own.iter().position(|line| op_of(line) == Op::Function).unwrap_or(own.len());
        lines.extend(split("%main = OpFunction %void None %fn, %entry = OpLabel").map(str::to_owned));
        lines.extend_from_slice(&own[..functions]);
        lines.sort_by_key(|line| section_of(line));
        lines.extend(split("OpReturn, OpFunctionEnd").map(str::to_owned));
        lines.extend_from_slice(&own[functions..]);
        lines
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|line| !line.is_empty())
}

/// `OpNop` for raw words.
fn op_of(line: &str) -> Op {
    let info = line.split(' ').find_map(|word| Grammar::builtin().instruction_named(word));
    info.map_or(Op::Nop, |info| info.op())
}

fn section_of(line: &str) -> Section {
    match op_of(line) {
        Op::Variable if line.contains(" Function") => Section::Code,
        Op::Line => Section::Code,
        Op::ExtInst if !line.contains("%void") || line.contains("DebugLine") => Section::Code,
        op => Section::of(op, Grammar::builtin()),
    }
}
