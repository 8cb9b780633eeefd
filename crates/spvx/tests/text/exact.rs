//! `dis --exact` text gives back the same bytes.

use crate::{SHADER, assemble};
use spvx::binary::{ByteOrder, Module};
use spvx::grammar::Grammar;
use spvx::spirv::Op;
use spvx::text::{DisassembleOptions, disassemble};

fn exact(module: &Module) -> String {
    disassemble(module, &DisassembleOptions { exact: true, ..Default::default() }).unwrap()
}

#[test]
fn any_module_that_can_be_framed_comes_back() {
    let (shader, mut random, mut framed) = (assemble(SHADER), fastrand::Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let mut words = shader.words().to_vec();
        for _ in 0..random.u32(..6) {
            let place = random.usize(1..words.len());
            let (small, any) = (random.u32(..90), random.u32(..));
            words[place] =
                random.choice([0, small, any, words[place] & !0xFFFF | small, words[place] ^ 0x0D00]).unwrap();
        }
        let Ok(module) = Module::from_words(words) else { continue };
        let module = module.with_byte_order(if random.bool() { ByteOrder::Big } else { ByteOrder::Little });
        let text = exact(&module);
        assert_eq!(assemble(&text).to_bytes(), module.to_bytes(), "{text}");
        assert_eq!(assemble(text.replace('\n', "\r\n")).to_bytes(), module.to_bytes(), "{text}");
        framed += 1;
    }
    assert!(framed > 2000);
}

#[test]
fn every_instruction_comes_back_whatever_its_operands() {
    let start = assemble(
        r#"%1 = OpTypeInt 32 0  %2 = OpTypeFloat 16  %3 = OpUndef %1  %4 = OpExtInstImport "OpenCL.std"
        %5 = OpExtInstImport "OpenCL.DebugInfo.100"  %6 = OpExtInstImport "DebugInfo""#,
    );
    let (mut words, mut random) = (start.words().to_vec(), fastrand::Rng::with_seed(3));
    let opcodes = Grammar::builtin().instructions().map(|info| info.op());
    let opcodes: Vec<_> = opcodes.chain([Op::ExtInst, Op::SpecConstantOp].repeat(200)).collect();
    for (op, fresh) in opcodes.repeat(30).into_iter().zip(7..) {
        let info = Grammar::builtin().instruction(op).unwrap();
        let (start, count) = (words.len(), info.operands().count() + random.usize(..4));
        words.push((count as u32 + 1) << 16 | u32::from(op.0));
        for _ in 0..count {
            let limit = random.choice([2, 7, 7, 200]).unwrap();
            words.push(random.u32(..limit));
        }
        if info.has_result() {
            words[start + 1 + usize::from(info.has_result_type())] = fresh;
        }
        words[3] = fresh.max(200) + 1;
    }
    let module = Module::from_words(words).unwrap();
    assert!(assemble(exact(&module)).words() == module.words());
}

#[test]
fn an_id_that_is_imported_twice_keeps_its_first_set() {
    let module = assemble(
        r#"%set = OpExtInstImport "GLSL.std.450"  OpUnknown(11, 6) %set !0x536E6F4E !0x6E616D65 !0x2E636974 !0x61
        %float = OpTypeFloat 32  %x = OpUndef %float  %y = OpExtInst %float %set Sqrt %x"#,
    );
    assert_eq!(assemble(exact(&module)).words(), module.words());
}

/// Users store this text, so format 1 must always read like this.
#[test]
fn format_1_is_stable() {
    let text = "; spvx-exact 1 version=0x00010300 generator=0x00080001 bound=50 schema=0 endian=big
        %uint = OpTypeInt 32 0\n%9 = OpUndef %uint\nOpUnknown(9999, 2) 7\n; spvx-exact-ids\n; %uint = 40\n";
    let words =
        [0x0723_0203, 0x0001_0300, 0x0008_0001, 50, 0, 4 << 16 | 21, 40, 32, 0, 3 << 16 | 1, 40, 9, 2 << 16 | 9999, 7];
    assert_eq!(assemble(text).to_bytes(), words.map(u32::to_be_bytes).concat());
}

#[test]
fn names_stay_readable_and_a_new_name_gets_a_fresh_id() {
    let module = assemble(SHADER);
    let text = exact(&module);
    assert!(text.contains("%colour = OpVariable %_ptr_Input_v4float Input"), "{text}");
    let edited = assemble(text.replace("OpReturn", "%new = OpUndef %float OpReturn"));
    assert_eq!(edited.header().bound, module.header().bound + 1);
}

#[test]
fn text_without_its_table_is_refused() {
    let text = exact(&assemble(SHADER));
    let error = spvx::text::assemble(text.split("; spvx-exact-ids").next().unwrap(), &Default::default()).unwrap_err();
    assert!(error.to_string().contains("lost its last part"), "{error}");
}
