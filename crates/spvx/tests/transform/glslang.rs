//! Every edit, on shaders with each kind of debug information.

use crate::tools::{assert_reference_accepts, glslang, listing};
use spvx::analysis::evaluate::{Specialization, Unset};
use spvx::transform::{self, Strip};

const SOURCE: &str = "#version 460
    #extension GL_EXT_debug_printf : require
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int COUNT = 4;
    layout(binding = 0) buffer Data { float values[]; };
    layout(binding = 1) uniform sampler2D neverSampled;
    shared float tile[COUNT * 2];
    float neverCalled(float x) { float hidden = x * 2; return hidden; }
    float half_of(float x) { float visible = x / 2; return visible; } // secret remark
    void main() { tile[0] = half_of(values[0]); debugPrintfEXT(\"got %f\", tile[0]); }";

#[test]
#[ignore = "needs glslang and spirv-val"]
fn edits_keep_debug_information_valid() {
    for (flags, target) in [("-g", "vulkan1.1"), ("-gV", "vulkan1.3"), ("-gVS", "vulkan1.1"), ("-gVS", "vulkan1.3")] {
        let module = glslang(&format!("{flags} --keep-uncalled --target-env {target}"), "a.comp", SOURCE);
        for kinds in [Strip::SOURCE, Strip::LINES, Strip::NAMES, Strip::NON_SEMANTIC, Strip::DEBUG_PRINTF, Strip::ALL] {
            let stripped = transform::strip(&module, kinds).unwrap();
            assert_reference_accepts(&stripped, target);
            let text = listing(&stripped);
            assert!(
                !(kinds == Strip::SOURCE && text.contains("secret") || kinds == Strip::LINES && text.contains("Line ")),
                "{text}"
            );
        }
        let pruned = transform::prune(&transform::strip(&module, Strip::SOURCE).unwrap()).unwrap();
        let text = listing(&pruned);
        assert!(
            text.contains("\"visible\"")
                && ["neverCalled", "hidden", "neverSampled"].iter().all(|name| !text.contains(name)),
            "{text}"
        );
        let frozen = transform::specialize(&module, &Specialization::new(), Unset::Default).unwrap();
        let linked = transform::link(&[("a", &module)], &Default::default()).unwrap();
        for edited in [pruned, frozen, linked, transform::compact_ids(&module).unwrap()] {
            assert_reference_accepts(&edited, target);
        }
    }
}
