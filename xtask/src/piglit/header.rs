//! Reads the comment in which a piglit program states its tests.

use super::values::Values;
use anyhow::{Context, Result, bail};

/// One run of a kernel.
#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub kernel: String,
    pub dimensions: usize,
    pub global_size: [u32; 3],
    pub local_size: Option<[u32; 3]>,
    pub global_offset: [u32; 3],
    pub inputs: Vec<Argument>,
    pub outputs: Vec<Argument>,
}

#[derive(Clone)]
pub struct Argument {
    pub index: usize,
    pub is_buffer: bool,
    pub values: Values,
}

/// The tests of a program. What `[config]` sets holds for each.
pub fn tests(source: &str) -> Result<Vec<Test>> {
    let comment =
        source.split_once("/*!").and_then(|(_, rest)| rest.split_once("!*/")).context("there is no header")?.0;
    let lines: Vec<_> = comment.lines().map(|line| line.split('#').next().unwrap_or_default().trim()).collect();
    let mut all = vec![Test {
        name: String::new(),
        kernel: String::new(),
        dimensions: 1,
        global_size: [1; 3],
        local_size: None,
        global_offset: [0; 3],
        inputs: Vec::new(),
        outputs: Vec::new(),
    }];
    for line in lines.join("\n").replace("\\\n", " ").lines() {
        if line == "[test]" {
            all.push(all[0].clone());
        } else if let (Some((key, value)), Some(test)) = (line.split_once(':'), all.last_mut()) {
            test.set(key.trim(), value.trim()).with_context(|| format!("in `{key}` of `{}`", test.name))?;
        }
    }
    Ok(all.split_off(1))
}

impl Test {
    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let triple = || -> Result<[u32; 3]> {
            let mut numbers = value.split_whitespace().map(str::parse).collect::<Result<Vec<u32>, _>>()?;
            numbers.resize(3, 0);
            Ok([numbers[0], numbers[1], numbers[2]])
        };
        match key {
            "name" => self.name = value.into(),
            "kernel_name" => self.kernel = value.into(),
            "dimensions" => self.dimensions = value.parse()?,
            "global_size" => self.global_size = triple()?,
            "local_size" => self.local_size = Some(triple()?),
            "global_offset" => self.global_offset = triple()?,
            "arg_in" => self.inputs.push(argument(value)?),
            "arg_out" => self.outputs.push(argument(value)?),
            // The one build option among them, -cl-denorms-are-zero, only permits.
            "clc_version_min" | "require_device_extensions" | "build_options" => {}
            _ => bail!("the key is unknown"),
        }
        Ok(())
    }
}

fn argument(text: &str) -> Result<Argument> {
    let words: Vec<_> = text.split_whitespace().collect();
    let (index, is_buffer, rest) = match words[..] {
        [index, "buffer", ref rest @ ..] => (index, true, rest),
        [index, ref rest @ ..] => (index, false, rest),
        [] => bail!("the argument is empty"),
    };
    Ok(Argument { index: index.parse()?, is_buffer, values: Values::parse(rest)? })
}
