//! The plugin in a real Bevy app. `cargo build` in the repository's root must have made `fxrun`.

mod assets;
mod cameras;
mod entities;
mod game;

const BLACK: [u8; 3] = [0, 0, 0];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255, 255, 255];

const SQUARE: (&str, &[u8]) = (
    "square.ron",
    br#"Scene(params: {"color": "red", "side": 16}, nodes: [Rect(size: Param("side"), color: Param("color"))])"#,
);
