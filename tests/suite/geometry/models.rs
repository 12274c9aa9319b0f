//! Models from files.

use serde_json::json;

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 40 0 0\nv 0 30 0\nf 1 2 3\n";

fn mesh(file: &str) -> String {
    flat(&format!(
        "Mesh(model: \"{file}\", size: 2, surface: (lit: 0))"
    ))
}

#[test]
fn an_obj_file_is_in_its_own_units_however_it_was_saved() {
    let from_windows = format!("\u{feff}{}", TRIANGLE.replace('\n', "\r\n"));
    for (name, text) in [("a.obj", TRIANGLE), ("my models/A.OBJ", &from_windows)] {
        let picture = host().light(&mut load_with(&mesh(name), &[(name, text.as_bytes())]));
        // The view cuts off its tip beyond x = 64.
        near(picture.sum(0), 2400.0 - 96.0, 8.0);
    }
}

#[test]
fn a_gltf_file_brings_its_buffer_its_transform_and_its_texture() {
    let gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [-20, -15, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
        "buffers": [{"uri": "the%20data.bin", "byteLength": 60}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [40, 30, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
        ],
    });
    // In glTF, v runs down from the top of the picture.
    let numbers: [f32; 15] = [0., 0., 0., 40., 0., 0., 0., 30., 0., 0., 1., 1., 1., 0., 0.];
    let skin = png(8, 8, |_, y| {
        if y < 4 {
            [255, 0, 0, 255]
        } else {
            [0, 0, 255, 255]
        }
    });
    let files: [(&str, &[u8]); 3] = [
        ("art/a.gltf", &gltf.to_string().into_bytes()),
        ("art/the data.bin", &numbers.map(f32::to_le_bytes).concat()),
        ("art/skin.png", &skin),
    ];
    let picture = host().light(&mut load_with(&mesh("art/a.gltf"), &files));
    near(picture.sum(0) + picture.sum(2), 2400.0, 8.0);
    assert_eq!(picture.at(-35.0, 15.0), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(picture.at(-35.0, -15.0), [0.0, 0.0, 1.0, 1.0]);

    let Err(error) = with_files(&mesh("art/a.gltf"), &[files[0], files[2]]) else {
        panic!("it loads without its buffer");
    };
    mentions(&error.to_string(), &["the data.bin", "scene.ron"]);
}

#[test]
fn a_damaged_or_huge_model_is_refused_with_its_name_and_the_cause() {
    let huge = format!("{TRIANGLE}{}", "f 1 2 3\n".repeat(1_000_000));
    for (name, text, cause) in [
        ("a.obj", "v 0 0 0\nf 1 2 9\n", "line 2"),
        ("a.obj", "", "empty"),
        ("a.obj", "v 0 0 0\n", "no triangles"),
        ("a.obj", &huge, "limit"),
        ("a.glb", "glTF\u{2}\0\0\0", "cannot read"),
        ("a.fbx", "", "`.glb`, `.gltf` or `.obj`"),
    ] {
        let Err(error) = with_files(&mesh(name), &[(name, text.as_bytes())]) else {
            panic!("{name} loads, though it should be refused for {cause}");
        };
        mentions(&error.to_string(), &[name, cause, "scene.ron"]);
    }
}
