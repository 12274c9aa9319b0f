//! However a file is damaged, it is refused or gives a sound model.

use proptest::{collection::vec, prelude::*, sample};
use serde_json::Value;

use super::samples::{F32, GltfSample, U8, read_alone};
use crate::assets::model::{ModelFormat, side_files};

const OBJ: &str = "v 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0 1\nv 0 1 0\nvt 0 1\nvt 1 0\nvn 0 0 1\n\
    g side # a comment\nf 1/1/1 2/2/1 \\\n3/1/1 4/2/1\nf -1 -2 -3\nf 1//1 2//1 3//1\n";
/// Numbers at the edges of types and limits, and glTF's codes.
const AWKWARD_NUMBERS: &str = "0 1 2 3 4 5 6 7 12 -1 -4 0.5 255 5120 5121 5123 5125 5126 65536 \
    3000003 4294967295 4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 \
    1e-45 1e-20 1e19 3e38 -1e39";

fn rich_gltf() -> GltfSample {
    GltfSample::square()
        .attribute("NORMAL", "VEC3", F32, &[[0.0_f32, 0.0, 1.0]; 4])
        .attribute("TEXCOORD_0", "VEC2", F32, &[[0.5_f32; 2]; 4])
        .attribute("COLOR_0", "VEC4", U8, &[[200_u8; 4]; 4])
        .sparse(&[1, 2], &[[2.0, 0.0, 0.0], [2.0, 1.0, 0.0]])
        .textured()
        .with_in_primitive("mode", 4)
        .with("/scene", 0)
        .with("/accessors/0/byteOffset", 0)
        .with("/bufferViews/0/byteStride", 12)
        .with("/materials/0/pbrMetallicRoughness/baseColorFactor", [1; 4])
        .with(
            "/nodes",
            serde_json::json!([
                {"mesh": 0, "children": [1], "rotation": [0, 0, 0, 1], "scale": [1, 2, 3]},
                {"mesh": 0, "matrix": glam::Mat4::IDENTITY.to_cols_array()},
            ]),
        )
}

fn numbers_in(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers_in).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

fn number_edits() -> impl Strategy<Value = Vec<(sample::Index, &'static str)>> {
    let numbers: Vec<_> = AWKWARD_NUMBERS.split_whitespace().collect();
    vec((any::<sample::Index>(), sample::select(numbers)), 1..4)
}

fn byte_edits() -> impl Strategy<Value = Vec<(sample::Index, u8)>> {
    let byte = prop_oneof![any::<u8>(), sample::select(&b"0129-./ \n\\#\0\x7f\xff"[..])];
    vec((any::<sample::Index>(), byte), 1..4)
}

/// [`read_alone`] panics on an unsound model; a refusal is as good as a sound one.
fn try_reading(format: ModelFormat, bytes: &[u8]) {
    let _ = side_files(format, bytes);
    let _ = read_alone(format, bytes);
}

#[test]
fn the_undamaged_files_are_read() {
    rich_gltf().read().unwrap();
    read_alone(ModelFormat::Obj, OBJ.as_bytes()).unwrap();
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn changed_bytes_do_no_harm(edits in byte_edits()) {
        let files = [(ModelFormat::Gltf, rich_gltf().glb()), (ModelFormat::Obj, OBJ.into())];
        for (format, mut bytes) in files {
            for (place, byte) in &edits {
                *place.get_mut(&mut bytes) = *byte;
            }
            try_reading(format, &bytes);
        }
    }

    #[test]
    fn changed_gltf_numbers_do_no_harm(edits in number_edits()) {
        let mut sample = rich_gltf();
        let mut numbers = numbers_in(&mut sample.json);
        for (place, number) in edits {
            **place.get_mut(&mut numbers) = number.parse().unwrap();
        }
        try_reading(ModelFormat::Gltf, &sample.glb());
    }

    #[test]
    fn changed_obj_numbers_do_no_harm(edits in number_edits()) {
        let mut text = OBJ.to_string();
        for (place, number) in edits {
            let digits: Vec<_> = text.match_indices(char::is_numeric).collect();
            let start = place.get(&digits).0;
            text.replace_range(start..=start, number);
        }
        try_reading(ModelFormat::Obj, text.as_bytes());
    }
}
