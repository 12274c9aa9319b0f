//! Named sets of values for a scene's parameters.

use fxrun::Player;

use crate::support::*;

const RED: [f32; 4] = [255.0, 0.0, 0.0, 255.0];
const CYAN: [f32; 4] = [0.0, 255.0, 255.0, 255.0];
const LIME: [f32; 4] = [0.0, 255.0, 0.0, 255.0];
const SCENE: &str = r#"Scene(
    size: (8, 8),
    params: {"color": "red", "side": 99},
    variants: {"ice": {"color": "cyan"}, "acid": {"color": "lime"}},
    nodes: [Rect(size: Param("side"), color: Param("color"))],
)
"#;

#[test]
fn a_name_bakes_each_variant_or_the_chosen_one() {
    let folder = Folder::with_scene(SCENE);
    let written = folder.run("render scene.ron -o a_{variant}.png").out;
    assert_eq!(written, "a_ice.png\na_acid.png\n");
    folder.run("render scene.ron --variant acid -o b_{variant}.png");
    folder.run("render scene.ron -o own.png");
    folder.run("render scene.ron --variant ice --set color=\"lime\" -o given.png");
    for (name, color) in [
        ("a_ice", CYAN),
        ("a_acid", LIME),
        ("b_acid", LIME),
        ("own", RED),
        ("given", LIME),
    ] {
        assert_eq!(
            folder.picture(&format!("{name}.png")).pixel(4, 4),
            color,
            "{name}"
        );
    }
    assert2::assert!(!folder.path("b_ice.png").exists());
}

#[test]
fn an_include_chooses_one_and_its_values_outrank_that() {
    let files = [("part.ron", SCENE.as_bytes())];
    for (values, color) in [("{}", CYAN), (r#"{"color": "lime"}"#, LIME)] {
        let ron = small(&format!(
            r#"Include(file: "part.ron", variant: "ice", values: {values})"#
        ));
        let picture = host().codes(&mut load_with(&ron, &files));
        assert_eq!(picture.at(0.0, 0.0), color);
    }
}

#[test]
fn an_edit_freezes_into_the_chosen_variant_where_that_sets_the_parameter() {
    let folder = Folder::with_scene(SCENE);
    let mut player = Player::open(folder.path("scene.ron")).unwrap();
    assert_eq!(player.variants(), ["ice", "acid"]);
    player.set_variant(Some("ice")).unwrap();
    assert2::assert!(player.set_variant(Some("snow")).is_err());
    assert_eq!(player.get("color").unwrap(), "\"cyan\"");
    player.set("color", "\"blue\"").unwrap();
    player.set("side", "50").unwrap();
    assert_eq!(player.get("color").unwrap(), "\"blue\"");
    player.freeze().unwrap();
    assert_eq!(
        folder.text("scene.ron"),
        SCENE.replace("cyan", "blue").replace("99", "50")
    );
    assert_eq!(player.get("color").unwrap(), "\"blue\"");
    player.set_variant(None).unwrap();
    assert_eq!(host().codes(&mut player).pixel(4, 4), RED);
}

#[test]
fn a_mistake_in_any_variant_is_named_at_its_line() {
    let folder = Folder::with_scene(SCENE);
    mentions(
        &folder.refusal("check scene.ron --variant ise"),
        &["no variant `ise`", "`ice`"],
    );
    for (good, bad, cause) in [
        (r#"{"color": "lime"}"#, r#"{"colour": "lime"}"#, "`color`"),
        (r#"{"color": "lime"}"#, "3", "must be a map"),
        ("lime", "limey", "limey"),
        ("acid", "../acid", "only letters"),
    ] {
        folder.write("scene.ron", SCENE.replace(good, bad));
        mentions(&folder.refusal("check scene.ron"), &["scene.ron:4", cause]);
    }
    folder.write("scene.ron", "Scene()");
    mentions(
        &folder.refusal("render scene.ron -o {variant}.png"),
        &["has no `variants`"],
    );
}

#[test]
fn a_scene_without_variants_may_give_that_name_to_a_node_or_a_parameter() {
    let mut player = load(r#"Scene(params: {"variants": 3})"#);
    player.set("variants", "4").unwrap();
    assert_eq!(player.get("params.variants").unwrap(), "4");
    let player = load(r#"Scene(nodes: [Blob(name: "variants", radius: 7)])"#);
    assert_eq!(player.get("variants.radius").unwrap(), "7");
}
