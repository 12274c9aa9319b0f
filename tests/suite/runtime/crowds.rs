//! Many small nodes with effects share their passes.

use fxrun::{Color, Pose};

use super::*;

/// 200 of them, each turned and coloured in its own way, and some across the view's edge.
fn crowd(node: &str, effects: &str) -> (Player, Vec<fxrun::InstanceHandle>) {
    let ron = format!(
        r#"Scene(size: (480, 270), background: (0.1, 0.1, 0.15), params: {{"tint": "red"}}, nodes: [
            {node}, name: "enemy", play_on_start: false, effects: [{effects}])])"#
    );
    let face = png(12, 12, |x, y| {
        [
            x as u8 * 20,
            y as u8 * 20,
            90,
            if x + y > 4 { 255 } else { 0 },
        ]
    });
    let mut player = load_with(&ron, &[("face.png", &face)]);
    let tint = player.param("tint").unwrap();
    let mut spawn = |index: u32| {
        let color = Color::hex(index.wrapping_mul(0x9e3779) & 0xffffff);
        player
            .spawn_values("enemy", pose(index, 0), &[(tint, color.into())])
            .unwrap()
    };
    let all = (0..200).map(&mut spawn).collect();
    (player, all)
}

fn pose(index: u32, frame: u32) -> Pose {
    let x = (index % 20) as f32 * 25.3 - 240.0 + 0.37 * frame as f32;
    Pose {
        position: [x, (index / 20) as f32 * 29.7 - 135.0, 0.0],
        rotation: (index * 7 + frame) as f32,
    }
}

const SPRITE: &str = r#"Sprite(texture: "face.png""#;
const OUTLINE_AND_FLASH: &str = r#"Outline(color: Param("tint"), thickness: 3), HitFlash(name: "hit_flash", play_on_start: false, duration: 0.4)"#;

#[test]
fn a_crowd_looks_as_each_would_alone() {
    let cases = [
        (
            SPRITE,
            "Grayscale(), MotionBlur(velocity: (9, 5)), ZoomBlur(strength: 0.3)",
        ),
        (SPRITE, OUTLINE_AND_FLASH),
        (
            SPRITE,
            r#"Glow(color: Param("tint"), distance: 16), Outline(), DropShadow()"#,
        ),
        (
            "Ellipse(size: (16, 9), blend: Additive",
            r#"Colorize(color: Param("tint")), Blur(radius: Random(1, 4))"#,
        ),
        (
            "Rect(size: 12, opacity: 0.6",
            r#"Border(color: Param("tint")), Pixelate(size: 3)"#,
        ),
        (
            r#"Group(children: [Rect(size: 9), Blob(radius: 8, position: (5, 5), color: Param("tint"))]"#,
            "Outline(thickness: Random(1, 5))",
        ),
    ];
    for (node, effects) in cases {
        let (mut player, enemies) = crowd(node, effects);
        for &enemy in enemies
            .iter()
            .step_by(3)
            .filter(|_| effects.contains("HitFlash"))
        {
            player.trigger_instance(enemy, "hit_flash").unwrap();
        }
        player.advance(0.15);
        let wanted = oracle_codes(&mut player);
        for executor in EXECUTORS {
            let psnr = host_on(executor).codes(&mut player).psnr(&wanted);
            assert2::assert!(psnr > 45.0, "{effects} with {executor:?}");
        }
    }
}

#[test]
fn a_crowd_that_turns_and_flashes_takes_a_few_passes_and_one_that_rests_takes_fewer() {
    let (mut player, enemies) = crowd(SPRITE, OUTLINE_AND_FLASH);
    let mut host = Host::new();
    // Long enough for the texture that keeps them to grow, and to fill up.
    for frame in 0..14 {
        player.advance(0.05);
        for (index, &enemy) in (0..).zip(&enemies).skip(50) {
            player.move_instance(enemy, pose(index, frame)).unwrap();
        }
        player
            .trigger_instance(enemies[frame as usize], "hit_flash")
            .unwrap();
        let passes = host.inspect(&mut player).passes.len();
        assert2::assert!(passes <= 7, "frame {frame}");
        let psnr = host
            .codes(&mut player)
            .psnr(&crate::support::host().codes(&mut player));
        assert2::assert!(psnr > 60.0, "frame {frame}");
    }
    player.advance(1.0);
    for _ in 0..3 {
        host.codes(&mut player);
    }
    assert_eq!(host.inspect(&mut player).passes.len(), 2);
}
