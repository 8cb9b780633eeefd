//! The constant evaluator, against worked values and the host's arithmetic.

use spvx::analysis::Analysis;
use spvx::analysis::evaluate::{Assignment, Constants, Evaluated, MapEntry, Setting, SpecId, Specialization};
use spvx::analysis::evaluate::{Scalar, ScalarKind, ScalarType, Unset, Value};
use spvx::spirv::FPEncoding;

const PRELUDE: &str = "OpDecorate %n SpecId 0  OpDecorate %m SpecId 1
    %bool = OpTypeBool  %u8 = OpTypeInt 8 0  %i8 = OpTypeInt 8 1  %u32 = OpTypeInt 32 0  %i32 = OpTypeInt 32 1
    %u64 = OpTypeInt 64 0  %i64 = OpTypeInt 64 1  %f16 = OpTypeFloat 16  %f32 = OpTypeFloat 32  %f64 = OpTypeFloat 64
    %v2 = OpTypeVector %u32 2  %v3 = OpTypeVector %u32 3  %b2 = OpTypeVector %bool 2  %bytes = OpTypeVector %u8 4
    %n = OpSpecConstant %u32 3  %m = OpSpecConstant %u32 4  %zero = OpConstantNull %u32
    %nm = OpSpecConstantComposite %v2 %n %m  %mn = OpSpecConstantComposite %v2 %m %n
    %row = OpTypeArray %v2 %n  %record = OpTypeStruct %f32 %row";

fn show(constants: &Constants, value: Evaluated) -> String {
    match value {
        Ok(Value::Scalar(scalar)) => scalar.to_string(),
        Ok(Value::Composite(whole)) => {
            format!("[{}]", constants.parts(whole).map(|part| show(constants, part)).collect::<Vec<_>>().join(" "))
        }
        Err(unknown) => format!("{:?}", unknown.reason),
    }
}

/// The value of the last instruction of `text`.
fn last_with(text: &str, values: &Specialization, unset: Unset) -> String {
    let module = spvx::text::assemble(format!("{PRELUDE} {text}"), &Default::default()).unwrap();
    let analysis = Analysis::new(&module);
    match Constants::new(&analysis, values, unset) {
        Ok(constants) => show(&constants, constants.value(module.globals().last().unwrap().id(2))),
        Err(error) => error.to_string(),
    }
}

fn last(text: &str) -> String {
    last_with(text, &Specialization::new(), Unset::Default)
}

#[test]
fn scalar_operations() {
    let cases = "i32 SDiv i32 -7 2 -3; i32 SRem i32 -7 2 -1; i32 SMod i32 -7 2 1; i32 SMod i32 7 -2 -1; i32 SMod i32 -6 2 0
        i32 UDiv i32 -2 2 2147483647; u32 SDiv u32 4294967294 2 4294967295; u32 UMod u32 7 4 3; u8 IAdd u8 200 100 44
        i8 IMul i8 16 8 -128; u64 ISub u64 0 1 18446744073709551615; u32 UDiv u32 1 0 DivisionByZero
        i8 SDiv i8 -128 -1 OutOfRange; i64 SRem i64 -9223372036854775808 -1 OutOfRange
        i8 ShiftRightArithmetic i8 -16 2 -4; i8 ShiftRightLogical i8 -16 2 60; u8 ShiftLeftLogical u8 129 1 2
        u32 ShiftLeftLogical u32 1 32 OutOfRange; u8 BitwiseOr u8 12 10 14; u8 BitwiseXor u8 12 10 6; u8 BitwiseAnd u8 12 10 8
        bool SLessThan i8 -1 1 true; bool ULessThan i8 -1 1 false; bool SGreaterThan u8 255 1 false
        bool UGreaterThan u8 255 1 true; bool SLessThanEqual i8 1 1 true; bool ULessThanEqual u8 2 1 false
        bool SGreaterThanEqual i8 -2 -1 false; bool UGreaterThanEqual u8 1 1 true; bool IEqual u8 1 1 true
        bool INotEqual u8 1 1 false; i64 SConvert u8 255 -1; u64 UConvert i8 -1 255; u8 UConvert u32 257 1
        i32 SNegate i32 5 -5; u8 Not u8 1 254; f16 FConvert f32 1.00048828125 1.0; f16 FConvert f32 1.00146484375 1.0019531
        f16 FConvert f32 65520 inf; f64 FConvert f32 0.1 0.10000000149011612; f32 QuantizeToF16 f32 -1e-5 -0.0
        f32 QuantizeToF16 f32 0.1 0.099975586; f32 FAdd f32 0.1 0.2 0.3; f64 FAdd f64 0.1 0.2 0.30000000000000004
        f32 FSub f32 1 3 -2.0; f32 FMul f32 2 3 6.0; f32 FDiv f32 1 0 inf; f32 FRem f32 -7 2 -1.0; f32 FMod f32 -7 2 1.0
        f32 FNegate f32 0 -0.0; i8 ConvertFToS f32 -128.9 -128; u8 ConvertFToU f32 256 OutOfRange
        f32 ConvertSToF i8 -3 -3.0; f32 ConvertUToF u64 18446744073709551615 1.8446744e19; u32 Bitcast f32 1 1065353216";
    for case in cases.split([';', '\n']) {
        let [result, op, ty, operands @ .., expected] = &case.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!()
        };
        let constants: String =
            operands.iter().zip(["a", "b"]).map(|(v, id)| format!("%{id} = OpConstant %{ty} {v} ")).collect();
        let ids = ["%a", "%b"][..operands.len()].join(" ");
        assert_eq!(last(&format!("{constants} %r = OpSpecConstantOp %{result} {op} {ids}")), *expected, "{case}");
    }
}

#[test]
fn composites() {
    let cases = [
        ("%r = OpSpecConstantOp %v2 IMul %nm %mn", "[12 12]"),
        ("%r = OpSpecConstantOp %v3 VectorShuffle %nm %mn 1 3 0xFFFFFFFF", "[4 3 Undefined]"),
        ("%c = OpSpecConstantOp %b2 ULessThan %nm %mn  %r = OpSpecConstantOp %v2 Select %c %nm %mn", "[3 3]"),
        ("%c = OpSpecConstantOp %b2 IEqual %nm %mn  %r = OpSpecConstantOp %b2 LogicalNot %c", "[true true]"),
        (
            "%z = OpConstantNull %record  %r = OpSpecConstantOp %record CompositeInsert %m %z 1 2 0",
            "[0.0 [[0 0] [0 0] [4 0]]]",
        ),
        ("%u = OpUndef %v2  %r = OpSpecConstantOp %v2 CompositeInsert %m %u 1", "[Undefined 4]"),
        (
            "%all = OpSpecConstantCompositeReplicateEXT %row %nm  %r = OpSpecConstantOp %u32 CompositeExtract %all 2 1",
            "4",
        ),
        ("%r = OpSpecConstantOp %u32 CompositeExtract %nm 2", "OutOfRange"),
        ("%r = OpSpecConstantOp %u64 Bitcast %nm", "17179869187"),
        ("%a = OpConstant %u32 0x04030201  %r = OpSpecConstantOp %bytes Bitcast %a", "[1 2 3 4]"),
        ("%r = OpSpecConstantComposite %v2 %n %r", "[3 Malformed]"),
        ("%r = OpSpecConstantOp %u32 IAdd %r %n", "Malformed"),
        ("%t = OpTypeArray %u32 %r  %r = OpConstantNull %t", "Malformed"),
        (
            "%big = OpConstant %u32 4000000000  %t = OpTypeArray %u32 %big  %z = OpConstantNull %t
          %r = OpSpecConstantOp %t CompositeInsert %m %z 1",
            "TooLarge",
        ),
        ("%s = OpTypeSampler  %r = OpConstantSizeOfEXT %u32 %s", "DeviceDecides"),
    ];
    for (text, expected) in cases {
        assert_eq!(last(text), expected, "{text}");
    }
}

#[test]
fn open_constants_spoil_only_what_needs_them() {
    let open = |text| last_with(text, &Specialization::new().with(SpecId(0), 9), Unset::Open);
    assert_eq!(open("%r = OpSpecConstantOp %v2 IAdd %nm %nm"), "[18 Open]");
    assert_eq!(open("%r = OpSpecConstantOp %u32 CompositeExtract %nm 0"), "9");
    assert_eq!(open("%c = OpSpecConstantOp %bool IEqual %n %zero  %r = OpSpecConstantOp %u32 Select %c %m %n"), "9");
    assert_eq!(open("%r = OpSpecConstant %u32 5"), "5", "without a SpecId nobody can set it");
}

#[test]
fn values_come_as_text_or_bytes() {
    let sum = |values: Specialization| last_with("%r = OpSpecConstantOp %u32 IAdd %n %m", &values, Unset::Default);
    let parsed = |texts: &[&str]| texts.iter().map(|text| text.parse::<Assignment>().unwrap()).collect();
    assert_eq!(sum(parsed(&["0=1", "1=0x10", "0=010", "99=1"])), "26");
    assert_eq!(sum(parsed(&["1=-1"])), "specialization constant 1 has the type u32, which cannot take `-1`");
    assert!(["1", "1=", "x=1", "-1=2"].iter().all(|text| text.parse::<Assignment>().is_err()));
    let data = [[0; 4], 70_000u32.to_ne_bytes()].concat();
    let bytes = |offset, size| Specialization::from_bytes(&[MapEntry { id: SpecId(1), offset, size }], &data);
    assert_eq!(sum(bytes(4, 4).unwrap()), "70003");
    assert!(sum(bytes(4, 2).unwrap()).ends_with("cannot take 2 bytes"));
    assert!(bytes(5, 4).is_err() && bytes(1, usize::MAX).is_err());
}

#[test]
fn settings_fit_their_type_or_are_refused() {
    let (int8, half) = (ScalarType { kind: ScalarKind::Signed, width: 8 }, float(None, 16));
    let fit = |text: &str, ty| Setting::Text(text.into()).to_scalar(ty).map_or("-".into(), |scalar| scalar.to_string());
    assert_eq!(
        ["-128", "128", "0xff", "0x100", "1.5", "true"].map(|text| fit(text, int8)),
        ["-128", "-", "-1", "-", "-", "-"]
    );
    assert_eq!(["true", "0", "2"].map(|text| fit(text, ScalarType::BOOL)), ["true", "false", "-"]);
    assert_eq!(["2", "1e5", "-inf", "0x3c00"].map(|text| fit(text, half)), ["2.0", "-", "-inf", "1.0"]);
    assert_eq!(fit("1e39", float(None, 32)), "-");
    assert_eq!(Scalar::new(int8, 0xFF).unwrap().words().collect::<Vec<_>>(), [u32::MAX]);
}

fn float(encoding: Option<FPEncoding>, width: u32) -> ScalarType {
    ScalarType { kind: ScalarKind::Float(encoding), width }
}

#[test]
fn floats_round_as_the_host_does() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..20_000 {
        let value = (random.f64() - 0.5) * 2f64.powi(random.i32(-160..127));
        let single = Setting::Float(value).to_scalar(float(None, 32)).unwrap();
        assert_eq!(single.bits(), u64::from((value as f32).to_bits()), "{value:e}");
        assert_eq!(single.to_float(), Some((value as f32).into()));
    }
    let narrow = [
        (float(None, 16), 65504.0),
        (float(Some(FPEncoding::BFloat16KHR), 16), f32::from_bits(0x7F7F_0000).into()),
        (float(Some(FPEncoding::Float8E4M3EXT), 8), 448.0),
        (float(Some(FPEncoding::Float8E5M2EXT), 8), 57344.0),
    ];
    for (ty, largest) in narrow {
        let all = (0..1 << ty.width).map(|bits| Scalar::new(ty, bits).unwrap());
        let finite: Vec<_> =
            all.map(|scalar| (scalar, scalar.to_float().unwrap())).filter(|(_, v)| v.is_finite()).collect();
        assert!(finite.iter().all(|&(scalar, value)| Setting::Float(value).to_scalar(ty) == Some(scalar)));
        assert_eq!(finite.iter().map(|&(_, value)| value).fold(0.0, f64::max), largest);
    }
}
