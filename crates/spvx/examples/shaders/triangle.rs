//! A vertex and a fragment shader that draw textured, tinted triangles.

use spvx::analysis::LayoutRule;
use spvx::binary::Module;
use spvx::build::{BuildError, Builder, Comparison, Image, Member, Options, Sign};
use spvx::operands;
use spvx::spirv::{BuiltIn, Dim, ExecutionMode, ExecutionModel, GlslStd450, Op, StorageClass};
use spvx::target::Api;

pub fn vertex(options: Options<'static>) -> Result<Module<'static>, BuildError> {
    let mut b = Builder::with_options(options);
    let (void, float) = (b.void(), b.f32());
    let [vec2, vec3, vec4] = [2, 3, 4].map(|lanes| b.vector(float, lanes));
    let mat4 = b.matrix(vec4, 4);
    let camera = b.block("Camera", [Member::new("tint", vec3), Member::new("transform", mat4)], LayoutRule::Extended);
    let camera = b.descriptor(0, 0, StorageClass::Uniform, camera);

    let main = b.begin_function(void, &[]);
    let (position, one) = (b.input(0, vec3), b.constant(1f32));
    let position = b.load(position);
    let position = b.construct(vec4, &[position, one]);
    let transform = b.member(camera, 1);
    let transform = b.load(transform);
    let projected = b.product(transform, position);
    let output = b.builtin_output(BuiltIn::Position, vec4);
    b.store(output, projected);

    let (uv, tint) = (b.input(1, vec2), b.member(camera, 0));
    for (location, source) in [(0, uv), (1, tint)] {
        let value = b.load(source);
        let output = b.output(location, b.type_of(value));
        b.store(output, value);
    }
    b.end_function();
    b.entry_point(ExecutionModel::Vertex, main, "main");
    b.finish()
}

pub fn fragment(options: Options<'static>) -> Result<Module<'static>, BuildError> {
    let mut b = Builder::with_options(options);
    let (void, float) = (b.void(), b.f32());
    let [vec2, vec3, vec4] = [2, 3, 4].map(|lanes| b.vector(float, lanes));
    let image = b.image(Image::new(float, Dim::Dim2D));
    let texture = b.sampled_image(image);
    let texture = b.descriptor(0, 1, StorageClass::UniformConstant, texture);

    let main = b.begin_function(void, &[]);
    let [texture, uv, tint] = [texture, b.input(0, vec2), b.input(1, vec3)].map(|variable| b.load(variable));
    let texel = b.op(Op::ImageSampleImplicitLod, vec4, operands![texture, uv]);
    let (alpha, cutoff) = (b.extract(texel, &[3]), b.constant(0.1f32));
    let is_clear = b.compare(Comparison::Less, Sign::Signed, alpha, cutoff);
    b.begin_if(is_clear);
    b.statement(Op::Kill, &[]);
    b.end_if();

    let rgb = b.swizzle(texel, &[0, 1, 2]);
    let (rgb, gamma) = (b.mul(rgb, tint), b.constant_of(vec3, 1.0 / 2.2));
    let rgb = b.glsl(GlslStd450::Pow, vec3, operands![rgb, gamma]);
    let (output, color) = (b.output(0, vec4), b.construct(vec4, &[rgb, alpha]));
    b.store(output, color);
    b.end_function();

    b.entry_point(ExecutionModel::Fragment, main, "main");
    let is_opengl = b.options().target().api() == Api::OpenGl;
    b.execution_mode(
        main,
        if is_opengl { ExecutionMode::OriginLowerLeft } else { ExecutionMode::OriginUpperLeft },
        &[],
    );
    b.finish()
}
