//! A game's own textures in place of picture files.

use fxrun::{HostTexture, Memory};
use wgpu::TextureFormat;

use super::*;

const SIZE: [u32; 2] = [30, 22];

fn texel(x: u32, y: u32) -> [u8; 4] {
    [
        (x * 8) as u8,
        (y * 11) as u8,
        (x * y % 256) as u8,
        if x + y < 9 { 0 } else { (90 + x * 5) as u8 },
    ]
}

/// With that picture at `corner`, among white texels.
fn texture_with(host: &Host, format: TextureFormat, corner: [u32; 2]) -> wgpu::Texture {
    let [width, height] = [0, 1].map(|axis| SIZE[axis] + 2 * corner[axis]);
    let texture = make_texture(host, [width, height], format, 1);
    let at = |index: u32| {
        let [x, y] = [
            (index % width).wrapping_sub(corner[0]),
            (index / width).wrapping_sub(corner[1]),
        ];
        if x < SIZE[0] && y < SIZE[1] {
            texel(x, y)
        } else {
            [255; 4]
        }
    };
    write_texture(
        host,
        &texture,
        &Vec::from_iter((0..width * height).flat_map(at)),
    );
    texture
}

fn with_bound(ron: &str, texture: HostTexture) -> Result<Player, fxrun::Error> {
    let mut player = Player::unloaded(Memory::default().with("scene.ron", ron), "scene.ron");
    player.bind_texture("hero.png", texture)?;
    player.reload().map(|()| player)
}

#[test]
fn a_bound_texture_looks_as_its_file_would_wherever_it_is_used() {
    let nodes = [
        r#"Sprite(texture: "hero.png", effects: [Outline(color: "red"), HitFlash(duration: 2)])"#,
        r#"Sprite(texture: "hero.png", size: 7, rotation: 20), Sprite(texture: "hero.png", size: 3, position: (20, 0))"#,
        r#"Emitter(texture: "hero.png", sheet: (columns: 2, rows: 2, fps: 5), rate: 40, speed: 25, start_size: (3, 12))"#,
        r#"Mesh(model: Cube, size: 30, rotation: (30, 50, 0), texture: "hero.png")"#,
        r#"Rect(size: 50, surface: (erode: (texture: "hero.png", amount: 0.2, softness: 0.3), warp: (texture: "hero.png")))"#,
    ];
    let file = png(SIZE[0], SIZE[1], texel);
    let mut host = host();
    for (index, nodes) in nodes.into_iter().enumerate() {
        for (format, blending) in [
            (TextureFormat::Rgba8Unorm, "Linear"),
            (TextureFormat::Rgba8UnormSrgb, "Linear"),
            (TextureFormat::Rgba8UnormSrgb, "Srgb"),
        ] {
            host.renderer.executor = Some(EXECUTORS[index % 2]);
            let ron = format!("Scene(size: (64, 64), blending: {blending}, nodes: [{nodes}])");
            let wanted = host.codes(&mut at(load_with(&ron, &[("hero.png", &file)]), 0.8));
            let bound = HostTexture::new(&texture_with(&host, format, [3, 5])).region([3, 5], SIZE);
            let found = host.codes(&mut at(with_bound(&ron, bound).unwrap(), 0.8));
            assert2::assert!(
                found.psnr(&wanted) > 50.0,
                "{nodes} in {format:?}, {blending}"
            );
        }
    }
}

#[test]
fn a_texture_is_read_in_every_frame_unless_it_is_fixed_and_can_be_given_back() {
    let ron = small(r#"Sprite(texture: "hero.png", size: 20, effects: [Outline()])"#);
    let mut player = load_with(&ron, &[("hero.png", &png(1, 1, |_, _| [0, 0, 255, 255]))]);
    let mut host = host();
    let texture = make_texture(&host, [1, 1], TextureFormat::Rgba16Float, 1);
    let shown = |host: &mut Host, player: &mut Player, color: [f32; 4]| {
        write_texture(
            host,
            &texture,
            bytemuck::cast_slice(&color.map(half::f16::from_f32)),
        );
        host.light(player).at(0.0, 0.0)
    };
    player
        .bind_texture("hero.png", HostTexture::new(&texture).premultiplied())
        .unwrap();
    for red in [0.125, 0.125, 0.125, 0.25, 0.5] {
        near_all(
            shown(&mut host, &mut player, [red, 0.0, 0.0, 0.5]),
            [red, 0.0, 0.0],
            0.002,
        );
    }
    player
        .bind_texture("hero.png", HostTexture::new(&texture).fixed())
        .unwrap();
    for green in [1.0, 0.0] {
        near_all(
            shown(&mut host, &mut player, [0.0, green, 0.0, 0.5]),
            [0.0, 0.5, 0.0],
            0.002,
        );
    }
    player.unbind_texture("hero.png").unwrap();
    near_all(host.light(&mut player).at(0.0, 0.0), [0.0, 0.0, 1.0], 0.002);
}

#[test]
fn what_needs_a_bound_textures_texels_on_the_cpu_says_so() {
    let host = host();
    let texture = HostTexture::new(&texture_with(&host, TextureFormat::Rgba8Unorm, [0, 0]));
    for nodes in [
        r#"Emitter(texture: ["hero.png", Disc])"#,
        r#"Sprite(name: "hero", texture: "hero.png"), Emitter(shape: From(node: "hero"))"#,
        r#"PostProcess(effects: [Lut(file: "hero.png")])"#,
    ] {
        let error = with_bound(&small(nodes), texture.clone()).unwrap_err();
        mentions(&error.to_string(), &["scene.ron", "only the GPU"]);
    }

    let mut player = with_bound(&small(r#"Sprite(texture: "hero.png")"#), texture.clone()).unwrap();
    let depth = make_texture(&host, [4, 4], TextureFormat::Depth32Float, 4);
    let refusals = [
        (
            player.bind_texture("hero.png", texture.region([1, 0], SIZE)),
            "within its texture",
        ),
        (
            player.bind_texture("hero.png", HostTexture::new(&depth)),
            "one sample",
        ),
        (player.unbind_texture("hero.png"), "cannot find"),
        (player.unbind_texture("other.png"), "no texture is bound"),
    ];
    for (outcome, cause) in refusals {
        mentions(&outcome.unwrap_err().to_string(), &[cause]);
    }
    player.reload().unwrap();
}
