//! Sound and damaged OBJ files.

use glam::{Vec2, Vec3, Vec4};

use super::samples::{assert_faces, assert_refused, front_triangles, read_alone};
use crate::{
    assets::model::{Model, ModelFile, ModelFormat},
    limits,
};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn after_corners(rest: &str) -> Result<ModelFile, String> {
    read_alone(ModelFormat::Obj, format!("{CORNERS}{rest}").as_bytes())
}

fn model(text: impl AsRef<[u8]>) -> Model {
    read_alone(ModelFormat::Obj, text.as_ref()).unwrap().model
}

#[test]
fn every_way_of_writing_faces_gives_the_same_square() {
    for faces in [
        "f 1 2 3 4",
        "f -4 -3 -2 -1\nv 9 9 9",
        "f 1 2 5 3 4\nv 1 0.5 0 2",
        "mtllib lost.mtl\nusemtl\no a\nf 1 2 3\ng b\ns 1\nf 1 3 4\nl 1 2\np 1\nf 1 2",
        "vn 0 0 5\nvt 0.5\nf 1/1/1 2/1/1 3/1/1 4/1/1",
        "vn 0 0 0\nf 1//1 2//1 3//1 4//1",
        "f 1/1/1 2/2/2 3/3/3 4/4/4",
        "# from C:\\\n\tf  1 2 \\\n3 4 # a square",
    ] {
        assert_faces(&after_corners(faces).unwrap().model, Vec3::Z);
    }
}

#[test]
fn files_as_people_save_them_match_clean_ones() {
    let clean = format!("{CORNERS}f 1 2 3 4\n");
    for saved in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        [b"# caf\xe9\no caf\xe9\n", clean.as_bytes()].concat(),
    ] {
        assert_eq!(model(saved).key, model(&clean).key);
    }
}

#[test]
fn faces_with_and_without_normals_and_uvs_mix() {
    let file = after_corners("vt 0.25 0.75\nvn 1 0 0\nf 1 2 3\nf 1/1/1 3/1/1 4/1/1").unwrap();
    let triangles = front_triangles(&file.model);
    let [bare, full] = [triangles[0][0], triangles[1][0]];
    assert_eq!((bare.normal, bare.uv), (Vec3::Z, Vec2::ZERO));
    assert_eq!((full.normal, full.uv), (Vec3::X, Vec2::new(0.25, 0.75)));
}

#[test]
fn vertex_colours_become_linear() {
    for orange in ["1 0.5 0", "1 0.5 0 1", "255 127.5 0"] {
        let model = model(format!("v 0 0 0\nv 1 0 0 {orange}\nv 0 1 0\nf 1 2 3"));
        assert!(model.vertices[0].color.abs_diff_eq(Vec4::ONE, 1e-3));
        let expected = Vec4::new(1.0, 0.214, 0.0, 1.0);
        assert!(model.vertices[1].color.abs_diff_eq(expected, 1e-3));
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (rest, cause) in [
        ("", "it has no triangles"),
        ("f 1 2 5", "line 5 refers to vertex 5"),
        ("\n\nf 0 1 2", "line 7 refers to vertex 0"),
        ("f 1 2 -5", "line 5 refers to vertex -5"),
        ("vn 0 0 1\nf 1//2 2 3", "line 6 refers to normal 2"),
        (
            "vt 0 0\nf 1/-9223372036854775808 2 3",
            "line 6 refers to texture",
        ),
        ("f 1 2 x", "line 5 has `x` where an index belongs"),
        ("v 1 2", "line 5 has too few numbers"),
        (
            "v 1 2 nan",
            "line 5 has `nan` where a finite number belongs",
        ),
        ("v 1 2 1e99", "line 5 has `1e99`"),
        ("v 1 2 -1.#IND", "line 5 has `-1.#IND`"),
        ("v 1,5 2,5 0", "line 5 has `1,5`"),
    ] {
        assert_refused(after_corners(rest), cause);
    }
}

#[test]
fn a_polygon_counts_as_its_triangles() {
    let polygon = format!("f 1 2 3{}", " 4".repeat(limits::MODEL_TRIANGLES));
    assert_refused(after_corners(&polygon), "1000000 triangles");
}
