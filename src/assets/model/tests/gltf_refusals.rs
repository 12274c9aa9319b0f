//! Damaged and oversized glTF files.

use serde_json::{Value, json};

use super::samples::{F32, GltfSample, PRIMITIVE, U16, assert_refused, read_alone};
use crate::{
    assets::model::{ModelFormat, side_files},
    limits,
};

#[test]
fn a_file_cut_anywhere_is_refused() {
    let sample = GltfSample::square();
    for bytes in [sample.glb(), sample.text()] {
        for length in 4..bytes.len() {
            assert_refused(read_alone(ModelFormat::Gltf, &bytes[..length]), "cut short");
        }
    }
}

#[test]
fn other_kinds_of_file_are_refused() {
    for (bytes, cause) in [
        (&b""[..], "it is empty"),
        (b"\x89PNG", "not valid glTF"),
        (b"\xff\xfe{\0", "UTF-16"),
        (b"glTF\x01\0\0\0\x0c\0\0\0", "glTF version 1"),
        (b"glTF\x02\0\0\0\x03\0\0\0", "header is damaged"),
        (b"glTF\x02\0\0\0\x0c\0\0\0", "chunks are damaged"),
    ] {
        assert_refused(read_alone(ModelFormat::Gltf, bytes), cause);
    }
}

#[test]
fn each_fault_in_the_json_is_named() {
    let in_primitive = |key| format!("{PRIMITIVE}/{key}");
    for (pointer, value, cause) in [
        ("/scene", json!(7), "refers to scene 7"),
        ("/scenes/0/nodes", json!([7]), "refers to node 7"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
        ("/nodes/0/mesh", json!(7), "refers to mesh 7"),
        ("/nodes/0/children", json!([0]), "node 0 is inside itself"),
        ("/nodes/0/scale", json!([1e39, 1, 1]), "not finite"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "too large"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "not finite"),
        (&in_primitive("mode"), json!(0), "no triangles"),
        (&in_primitive("mode"), json!(9), "unknown mode"),
        (&in_primitive("indices"), json!(7), "refers to accessor 7"),
        (&in_primitive("material"), json!(7), "refers to material 7"),
        ("/textures/0/source", json!(7), "refers to image 7"),
        ("/accessors/0/count", json!(0), "count is 0"),
        ("/accessors/0/count", json!(3), "index 3 is out of range"),
        ("/accessors/0/count", json!(u64::MAX), "past the end"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "past the end"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/accessors/1/componentType", json!(F32), "wrong type"),
        ("/accessors/1/count", json!(0), "has 0 corners"),
        ("/accessors/1/count", json!(5), "has 5 corners"),
        ("/accessors/1/count", json!(u64::MAX), "1000000 triangles"),
        ("/bufferViews/0/buffer", json!(7), "refers to buffer 7"),
        ("/bufferViews/0/byteLength", json!(999), "end of its buffer"),
        ("/bufferViews/0/byteStride", json!(4), "stride"),
        ("/buffers/0/uri", json!("lost.bin"), "`lost.bin` is missing"),
        ("/buffers/0/uri", json!("data:;base64,!"), "damaged data:"),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "KHR_draco_mesh_compression; export it without compression",
        ),
    ] {
        let sample = GltfSample::square().textured().with(pointer, value);
        assert_refused(sample.read(), cause);
    }
}

#[test]
fn each_fault_in_the_data_is_named() {
    let square = GltfSample::square;
    for (sample, cause) in [
        (square().sparse(&[0], &[[f32::NAN; 3]]), "not a number"),
        (square().sparse(&[0], &[[f32::INFINITY; 3]]), "too large"),
        (square().sparse(&[4], &[[0.0; 3]]), "sparse index"),
        (square().sparse(&[], &[]), "sparse count"),
        (
            square().attribute("NORMAL", "VEC3", F32, &[[1.0_f32; 3]; 3]),
            "4 positions but 3 normals",
        ),
        (
            square().attribute("TEXCOORD_0", "VEC2", F32, &[[f32::NAN; 2]; 4]),
            "texture coordinate",
        ),
        (
            square().attribute("COLOR_0", "VEC4", F32, &[[f32::NAN; 4]; 4]),
            "colour",
        ),
    ] {
        assert_refused(sample.read(), cause);
    }
}

#[test]
fn only_relative_paths_are_followed() {
    for uri in [
        "https://example.invalid/a.bin",
        "file:a.bin",
        "/a.bin",
        "%2Fa.bin",
        "C:\\a.bin",
    ] {
        let sample = GltfSample::square().with("/buffers/0/uri", uri);
        assert_refused(sample.read(), "only relative paths");
        assert!(side_files(ModelFormat::Gltf, &sample.glb()).is_err());
    }
}

#[test]
fn a_graph_that_doubles_at_each_level_is_refused() {
    let mut nodes: Vec<_> = (1..64)
        .map(|next| json!({"children": [next, next]}))
        .collect();
    nodes.push(json!({"mesh": 0}));
    assert_refused(
        GltfSample::square().with("/nodes", nodes).read(),
        "two parents",
    );
}

#[test]
fn each_use_of_a_mesh_counts_before_any_data_is_read() {
    let thrice = GltfSample::square()
        .with("/nodes", vec![json!({"mesh": 0}); 3])
        .with("/scenes/0/nodes", [0, 1, 2]);
    let many_triangles = thrice
        .clone()
        .with("/accessors/1/count", 3 * (limits::MODEL_TRIANGLES / 2));
    assert_refused(many_triangles.read(), "1000000 triangles");

    let many_vertices = thrice
        .with("/accessors/0/count", 3 * (limits::MODEL_VERTICES / 8))
        .with_in_primitive("indices", Value::Null);
    assert_refused(many_vertices.read(), "2000000 vertices");
}

#[test]
fn a_model_too_large_for_flat_normals_is_shaded_smooth() {
    let corners = [0_u16, 1, 2].repeat(limits::MODEL_VERTICES / 3 + 1);
    let sample = GltfSample::square().accessor("SCALAR", U16, &corners);
    let file = sample.with_in_primitive("indices", 2).read().unwrap();
    assert_eq!(file.model.vertices.len(), 3);
    assert!(file.warnings[0].contains("shaded smooth"));
}

#[test]
fn oversized_files_are_refused() {
    let with_nodes = |count| format!(r#"{{"nodes":[{}{{}}]}}"#, "{},".repeat(count));
    for (bytes, cause) in [
        (with_nodes(limits::MODEL_NODES).into(), "100000 nodes"),
        (with_nodes(10 * limits::MODEL_NODES).into(), "JSON objects"),
        (vec![0; limits::MODEL_BYTES + 1], "256 MiB"),
    ] {
        assert_refused(read_alone(ModelFormat::Gltf, &bytes), cause);
    }
}
