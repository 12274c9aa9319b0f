//! What is read from sound glTF files.

use std::{f32::consts::FRAC_1_SQRT_2, path::Path};

use glam::{Mat4, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::samples::{F32, GltfSample, PICTURE, SQUARE, U8, U16, U32, assert_faces, read_alone};
use crate::assets::model::{ModelFormat, read_model, side_files};

#[test]
fn the_extension_tells_the_format() {
    let format = |name| ModelFormat::of(Path::new(name));
    assert_eq!(format("a.GLB"), Some(ModelFormat::Gltf));
    assert_eq!(format("a.glTF"), Some(ModelFormat::Gltf));
    assert_eq!(format("a.Obj"), Some(ModelFormat::Obj));
    assert_eq!(format("a.fbx"), None);
}

#[test]
fn every_way_of_listing_triangles_gives_the_same_square() {
    let listed = GltfSample::square();
    let fan = listed
        .clone()
        .with_in_primitive("indices", Value::Null)
        .with_in_primitive("mode", 6);
    let strip = listed
        .clone()
        .accessor("SCALAR", U8, &[0_u8, 1, 3, 2])
        .with_in_primitive("indices", 2)
        .with_in_primitive("mode", 5);
    let wide = listed
        .clone()
        .accessor("SCALAR", U32, &[0_u32, 1, 2, 0, 2, 3])
        .with_in_primitive("indices", 2);
    let unindexed = listed
        .clone()
        .attribute(
            "POSITION",
            "VEC3",
            F32,
            &[0, 1, 2, 0, 2, 3].map(|index| SQUARE[index]),
        )
        .with_in_primitive("indices", Value::Null);
    for sample in [listed, fan, strip, wide, unindexed] {
        assert_faces(&sample.model(), Vec3::Z);
    }
}

#[test]
fn strided_and_sparse_accessors_are_read() {
    let padded = SQUARE.map(|[x, y, z]| [x, y, z, 9.0]);
    let strided = GltfSample::square()
        .attribute("POSITION", "VEC3", F32, &padded)
        .with("/bufferViews/2/byteStride", 16);
    assert_faces(&strided.model(), Vec3::Z);

    let stretched = GltfSample::square().sparse(&[2, 3], &[[1.0, 3.0, 0.0], [0.0, 3.0, 0.0]]);
    assert_faces(&stretched.model(), Vec3::Z * 3.0);

    let over_zeros = GltfSample::square()
        .sparse(&[1, 2, 3], &SQUARE[1..])
        .with("/accessors/0/bufferView", Value::Null);
    assert_faces(&over_zeros.model(), Vec3::Z);
}

#[test]
fn node_transforms_are_baked_in() {
    let parent = json!({"children": [1], "translation": [0, 0, 5], "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2]});
    let child = json!({"mesh": 0, "matrix": Mat4::from_scale(Vec3::splat(2.0)).to_cols_array()});
    let model = GltfSample::square()
        .with("/nodes", json!([parent, child]))
        .model();
    assert_faces(&model, Vec3::X * 4.0);
    assert!(model.min.abs_diff_eq(Vec3::Z * 3.0, 1e-5));
}

#[test]
fn normals_and_winding_survive_stretching_and_mirroring() {
    let slope = SQUARE.map(|[x, y, _]| [x, y, -x]);
    let sample = GltfSample::square()
        .attribute("POSITION", "VEC3", F32, &slope)
        .attribute(
            "NORMAL",
            "VEC3",
            F32,
            &[[FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]; 4],
        );
    let mirrored = sample.clone().with("/nodes/0/scale", [-2, 1, 1]).model();
    assert_eq!(mirrored.vertices.len(), 4);
    assert_faces(&mirrored, Vec3::new(-1.0, 0.0, 2.0));
    assert_faces(&sample.with("/nodes/0/scale", [1, 1, 0]).model(), Vec3::Z);
}

#[test]
fn the_default_scene_is_read_or_the_first_or_every_mesh() {
    let sample = GltfSample::square()
        .with(
            "/nodes",
            json!([{"mesh": 0, "scale": [2, 1, 1]}, {"mesh": 0}, {"mesh": 0, "scale": [3, 1, 1]}]),
        )
        .with("/scenes", json!([{"nodes": [0]}, {"nodes": [1, 2]}, {}]));
    assert_faces(&sample.model(), Vec3::Z * 2.0);
    assert_faces(&sample.clone().with("/scene", 1).model(), Vec3::Z * 4.0);
    assert_faces(&sample.with("/scenes", json!([])).model(), Vec3::Z);
}

#[test]
fn a_long_chain_of_nodes_needs_no_deep_stack() {
    let mut nodes: Vec<_> = (1..20_000)
        .map(|next| json!({"children": [next]}))
        .collect();
    nodes.push(json!({"mesh": 0}));
    assert_faces(&GltfSample::square().with("/nodes", nodes).model(), Vec3::Z);
}

#[test]
fn colours_are_multiplied_and_v_runs_upward() {
    let sample = GltfSample::square()
        .textured()
        .with(
            "/materials/0/pbrMetallicRoughness/baseColorFactor",
            [0.5, 1.0, 1.0, 0.25],
        )
        .with(
            "/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord",
            1,
        )
        .attribute("TEXCOORD_1", "VEC2", U16, &[[u16::MAX, 0]; 4])
        .attribute("COLOR_0", "VEC3", U8, &[[255_u8, 51, 0]; 4]);
    let vertex = sample.model().vertices[0];
    assert_eq!(vertex.color, Vec4::new(0.5, 0.2, 0.0, 0.25));
    assert_eq!(vertex.uv, Vec2::ONE);
}

#[test]
fn a_texture_is_kept_only_if_every_triangle_has_it() {
    let textured = json!({"attributes": {"POSITION": 0}, "indices": 1, "material": 0});
    let plain = json!({"attributes": {"POSITION": 0}, "indices": 1});
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 1});
    let read = |primitives| {
        let sample = GltfSample::square().textured();
        sample
            .with("/meshes/0/primitives", primitives)
            .read()
            .unwrap()
    };
    let shared = read(json!([textured, lines, textured]));
    assert_eq!(shared.texture.unwrap(), PICTURE);
    assert!(shared.warnings.is_empty());
    assert_faces(&shared.model, Vec3::Z * 2.0);

    let mixed = read(json!([textured, plain]));
    assert_eq!((mixed.texture, mixed.warnings.len()), (None, 1));
    let none = read(json!([plain]));
    assert_eq!((none.texture, none.warnings.len()), (None, 0));
}

#[test]
fn side_files_are_named_and_read() {
    let sample = GltfSample::square()
        .textured()
        .with("/buffers/0/uri", "old%20rock.bin")
        .with(
            "/images",
            json!([{"uri": "maps\\rock.png"}, {"uri": "unused.png"}]),
        );
    let text = sample.text();
    let paths = side_files(ModelFormat::Gltf, &text).unwrap();
    assert_eq!(paths, ["maps/rock.png", "old rock.bin"]);
    let side_file = |path: &str| {
        Some(if path == paths[0] {
            PICTURE
        } else {
            &sample.buffer
        })
    };
    let file = read_model(ModelFormat::Gltf, &text, side_file).unwrap();
    assert_eq!(file.texture.unwrap(), PICTURE);
    assert_faces(&file.model, Vec3::Z);
}

#[test]
fn text_with_data_uris_a_byte_order_mark_and_crlf_is_read() {
    let sample = GltfSample::square().textured();
    let buffer =
        percent_encoding::percent_encode(&sample.buffer, percent_encoding::NON_ALPHANUMERIC);
    let uri = format!("data:application/octet-stream,{buffer}");
    let sample = sample
        .with("/buffers/0/uri", uri)
        .with("/images/0/uri", "data:image/png;base64,cGljdHVyZQ==")
        .with("/nodes/0/extras", "any value");
    let text = format!("\u{feff}{:#}", sample.json).replace('\n', "\r\n");
    assert!(
        side_files(ModelFormat::Gltf, text.as_bytes())
            .unwrap()
            .is_empty()
    );
    let file = read_alone(ModelFormat::Gltf, text.as_bytes()).unwrap();
    assert_eq!(file.texture.unwrap(), PICTURE);
    assert_faces(&file.model, Vec3::Z);
}
